// The build of all that runs under Node. It joins modules into chunks, since finding and linking the hub's 1,400 files
// one by one took half of its start.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { UserConfig } from 'vite';

/** Libraries that are left as they were installed. */
const APART = [
  // Native, or with files of their own to find.
  ...['@photostructure/sqlite', 'node-llama-cpp', 'bufferutil', 'utf-8-validate', 'open', 'pg', 'pino'],
  // Loaded only when needed.
  ...['@clack/prompts', '@huggingface/tokenizers', 'selfsigned', 'tar', 'yaml', 'yauzl'],
];

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`)
    .filter((path) => /\.[jt]s$/.test(path));

/** Commands, and each module that code names by its built path: a process, a thread, or one that is loaded late. */
function entries(): string[] {
  const commands = filesIn('src/cli/commands')
    .filter((path) => !path.endsWith('.test.ts'))
    .map((path) => path.slice('src/'.length, -'.ts'.length));
  const named = ['bin', 'bench', 'src']
    .filter((folder) => existsSync(folder))
    .flatMap(filesIn)
    .flatMap((path) => [...readFileSync(path, 'utf8').matchAll(/(?:'|dist\/)(?!dist\/)(\w[\w/-]+)\.js'/g)])
    // What is said to be in `dist/` must be, so a module that has moved fails the build.
    .filter(([whole, name]) => whole.startsWith('dist/') || existsSync(`src/${name}.ts`))
    .map((match) => match[1] as string);
  return [...commands, ...named].sort();
}

export function programs(): UserConfig {
  return {
    publicDir: false,
    ssr: { noExternal: true, external: APART },
    build: {
      target: 'node20.19',
      emptyOutDir: false,
      license: { fileName: 'licences.md' },
      rolldownOptions: {
        input: Object.fromEntries(entries().map((name) => [name, `src/${name}.ts`])),
        preserveEntrySignatures: 'strict',
        checks: { ineffectiveDynamicImport: false, pluginTimings: false },
        output: {
          // As deep as `machine/paths.ts`, which finds the package from its own place.
          chunkFileNames: 'chunks/[name]-[hash].js',
          // Code that is timed runs as it was written.
          minify: false,
          topLevelVar: false,
          comments: { legal: true, annotation: false, jsdoc: false },
        },
      },
    },
  };
}
