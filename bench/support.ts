import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '../src/machine/paths.ts';
import type { Options } from './options.ts';

export interface Finding {
  name: string;
  measured: string;
  target: string;
  met: boolean;
}

/** `folder` is empty, and is the data folder of whatever the benchmark starts. */
export type Bench = (folder: string, options: Options) => Promise<Finding[]>;

export const BIN = packagePath('bin', 'pitwall.js');

export const run = promisify(execFile);

export async function pitwall<T>(...args: string[]): Promise<T> {
  return JSON.parse((await run(process.execPath, [BIN, ...args, '--json'])).stdout);
}

/** The program that a variable names or, when it is not set, the one on the PATH. */
export function findProgram(name: string, named?: string): string | undefined {
  const paths = named ? [named] : (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return paths.map((path) => resolve(path)).find((path) => existsSync(path));
}

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

export const signed = (value: number, digits: number): string =>
  `${value < 0 ? '−' : '+'}${Math.abs(value).toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
