// Finds the optional package without loading it, which takes most of a second.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { packagePath } from '../../machine/paths.ts';

const NAME = 'node-llama-cpp';

export type PackageState = { version: string; problem: null } | { version: null; problem: string };

function readJson<T>(path: string): Partial<T> {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    return {};
  }
}

function wantedVersion(): string | undefined {
  return readJson<{ optionalDependencies: Record<string, string> }>(packagePath('package.json')).optionalDependencies?.[
    NAME
  ];
}

export function installCommand(): string {
  // A checkout must keep its build tools, and an installed package has no use for them.
  const dev = existsSync(packagePath('src')) ? '--include=dev' : '--omit=dev';
  const flags = `${dev} --include=optional --ignore-scripts --no-save`;
  return `npm install --prefix "${resolve(packagePath())}" ${flags} ${NAME}@${wantedVersion()}`;
}

/** `from` is the module that would import it. */
export function findPackage(from: string = import.meta.url): PackageState {
  const folder = (createRequire(from).resolve.paths(NAME) ?? [])
    // An import, unlike require, ignores NODE_PATH and the other global folders.
    .filter((modules) => /[\\/]node_modules$/.test(modules) && !process.env.NODE_PATH?.includes(modules))
    .map((modules) => join(modules, NAME))
    .find((candidate) => existsSync(join(candidate, 'package.json')));
  if (folder === undefined) {
    const problem =
      `The built-in engine needs the optional package ${NAME}, which is not installed. ` +
      `Add it with \`${installCommand()}\`, or use --url with Ollama or another server.`;
    return { version: null, problem };
  }
  const { version } = readJson<{ version: string }>(join(folder, 'package.json'));
  const { release } = readJson<{ release: string }>(join(folder, 'llama', 'binariesGithubRelease.json'));
  return { version: `${release ?? 'unknown release'} (${NAME} ${version})`, problem: null };
}
