// A million results over a year of nights, against the same lab's first 100,000, on each database.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findPart } from '../../test/support/parts.ts';
import { startServer } from '../../test/support/postgres-server.ts';
import { type Finding, whole } from '../support.ts';
import { measurePattern, writeNights } from './nights.ts';
import { command, type History, trials } from './trials.ts';

const [SHORT, YEAR, LATER] = [36, 365, 385];

/** As PostgreSQL ships, which the tests' server is not. */
const SETTINGS = { fsync: 'on', full_page_writes: 'on', shared_buffers: '128MB' };

interface Files {
  first: string;
  rest: string;
  later: string;
}

async function filled(history: History, ...files: string[]): Promise<Finding> {
  const start = performance.now();
  const { new: added } = await command<{ new: number }>(history, 'import', ...files);
  const seconds = (performance.now() - start) / 1000;
  const measured = `${whole(added)} results in ${whole(seconds)} s`;
  return { name: `Importing ${history.nights} nights`, measured, target: '', met: true };
}

async function onDatabase(name: string, envOf: (store: string) => object, files: Files): Promise<Finding[]> {
  console.error(`Filling ${name}…`);
  const short = { env: { ...process.env, ...envOf('short') }, nights: SHORT };
  const long = { env: { ...process.env, ...envOf('long') }, nights: YEAR };
  const imports = [await filled(short, files.first), await filled(long, files.first, files.rest)];
  return [...imports, ...(await trials(short, long, files.later))].map((one) => ({
    ...one,
    name: `${name}: ${one.name}`,
  }));
}

export async function scale(folder: string): Promise<Finding[]> {
  const pattern = await measurePattern(folder);
  const files = {
    first: writeNights(folder, pattern, 0, SHORT),
    rest: writeNights(folder, pattern, SHORT, YEAR),
    later: writeNights(folder, pattern, YEAR, LATER),
  };
  const found = await onDatabase('SQLite', (store) => ({ PITWALL_HOME: join(folder, store) }), files);
  for (const store of ['short', 'long']) rmSync(join(folder, store), { recursive: true });

  const program = findPart('postgres');
  if (!program) return [...found, { name: 'PostgreSQL', measured: 'not installed', target: 'measured', met: false }];
  const server = await startServer(program, { settings: SETTINGS });
  const envOf = (store: string): object => ({
    PITWALL_HOME: join(folder, store),
    DATABASE_URL: `${server.url}?schema=${store}`,
  });
  return [...found, ...(await onDatabase('PostgreSQL', envOf, files).finally(server.remove))];
}
