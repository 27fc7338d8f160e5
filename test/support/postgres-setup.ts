// In the `postgres` project each data folder stands for a schema, in this process as in those that `launch` starts.
import { randomBytes } from 'node:crypto';
import { inject, vi } from 'vitest';
import { databaseOf, SERVER } from './database.ts';
import { query } from './postgres-server.ts';

// A database for each file, or every store that opens would search the catalogue of all those before it.
const name = `file_${randomBytes(6).toString('hex')}`;
await query(inject('postgres'), `create database ${name}`);
process.env[SERVER] = new URL(name, inject('postgres')).href;

vi.mock('../../src/store/location.ts', async (original) => {
  const real = await original<typeof import('../../src/store/location.ts')>();
  return {
    ...real,
    locationOf: (home: string, env = process.env) => real.locationOf(home, { ...databaseOf(home), ...env }),
  };
});
