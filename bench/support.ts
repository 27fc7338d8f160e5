import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../src/machine/paths.ts';

export interface Finding {
  name: string;
  measured: string;
  target: string;
  met: boolean;
}

/** `folder` is empty, and is the data folder of whatever the benchmark starts. */
export type Bench = (folder: string) => Promise<Finding[]>;

export const BIN = packagePath('bin', 'pitwall.js');

export const run = promisify(execFile);

export async function pitwall<T>(...args: string[]): Promise<T> {
  return JSON.parse((await run(process.execPath, [BIN, ...args, '--json'])).stdout);
}
