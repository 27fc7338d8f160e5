import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';
import { findPart } from './test/support/parts.ts';

const common = { setupFiles: ['test/support/setup.ts'], testTimeout: 90_000, hookTimeout: 120_000 };

/** Real engines take every core. And when a neighbour makes Pitwall late, it rightly withholds verdicts on the engine. */
const ALONE = [
  'src/engines/builtin/builtin.test.ts',
  'test/{engines,page-first-lap,proxy,search}.test.ts',
  'test/quirks/{llama-cpp,ollama,ollama-gateway}.test.ts',
  'test/*.real.test.ts',
];

/** These run on the real clock, where a stall of the test machine raises flags that are true but not expected. */
const onTheClock = { ...common, retry: 2 };

/** Every unit test that opens a store, but for those that choose its database themselves. */
const OF_STORES = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => `src/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) => {
    const text = readFileSync(path, 'utf8');
    const choosesItself = /support\/postgres\.ts|sqlite-dialect\.ts/.test(text);
    return /\b(openStore|importer|hubRoutes|v1Hub|storeRun)\b/.test(text) && !choosesItself;
  });

const OF_THE_API =
  'test/{api,fleet-access,fleet-runs,hub,hub-store,import,imported-runs,mcp,registry,timed-readers}.test.ts';

/** The same files again, with each data folder's store in PostgreSQL. */
const postgres = {
  ...onTheClock,
  name: 'postgres',
  include: [...OF_STORES, OF_THE_API],
  globalSetup: ['test/support/postgres-project.ts'],
  setupFiles: [...common.setupFiles, 'test/support/postgres-setup.ts'],
};

const suite = [
  { ...common, name: 'unit', include: ['src/**/*.test.ts'], exclude: [...configDefaults.exclude, ...ALONE] },
  { ...onTheClock, name: 'end-to-end', include: ['test/*.test.ts', 'test/quirks/*.test.ts'], exclude: ALONE },
  ...(findPart('postgres') ? [postgres] : []),
  { ...onTheClock, name: 'alone', include: ALONE, fileParallelism: false, sequence: { groupOrder: 1 } },
];

// Installing takes minutes and a registry, so those tests have a command of their own.
const install = [{ ...common, name: 'install', include: ['test/install/*.test.ts'] }];

// Writes a store for the test of old formats.
const stores = [{ ...common, name: 'stores', include: ['test/stores/*.test.ts'] }];

export default defineConfig(({ mode }) => {
  // Every Node process would parse that file as it starts, and only installing reaches a registry.
  if (mode !== 'install') delete process.env.NODE_EXTRA_CA_CERTS;
  return {
    test: {
      // Much of a test's time is spent waiting, so two cores have room for more than the default of one file.
      maxWorkers: Math.min(6, Math.max(2, availableParallelism())),
      projects: ({ install, stores }[mode] ?? suite).map((test) => ({ test })),
    },
  };
});
