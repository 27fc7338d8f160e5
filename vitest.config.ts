import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { findPart } from './test/support/parts.ts';

const common = { setupFiles: ['test/support/setup.ts'], testTimeout: 90_000, hookTimeout: 120_000 };

/** These run on the real clock, where a stall of the test machine raises flags that are true but not expected. */
const onTheClock = { ...common, retry: 2 };

/** Starting a process and loading the libraries costs more than most unit files do, so these take turns in a few. */
const sharing = { ...common, isolate: false, setupFiles: [...common.setupFiles, 'test/support/sharing-setup.ts'] };

const ALONE = [
  // A real engine that generates takes every core, and doctor waits only so long for one to start.
  'src/engines/builtin/builtin.test.ts',
  'test/{engines,page-first-lap}.test.ts',
  'test/{ceiling,doctor,fleet,telemetry}.real.test.ts',
  // When a neighbour makes Pitwall late, it rightly withholds the verdicts that these expect.
  'test/{image.real,nightly,proxy,search}.test.ts',
  'test/quirks/{llama-cpp,ollama,ollama-gateway}.test.ts',
];

const UNITS = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => `src/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && !ALONE.includes(path));

const unitsWith = (pattern: RegExp): string[] => UNITS.filter((path) => pattern.test(readFileSync(path, 'utf8')));

/** In a shared process a mocked module would outlast its file, and so might a hub's or an agent's timers. */
const APART = [...unitsWith(/\bvi\.mock\(/), 'src/{agent,hub}/**/*.test.ts'];

const CHOOSING_A_DATABASE = unitsWith(/support\/postgres\.ts|sqlite-dialect\.ts/);

const OF_STORES = unitsWith(/\b(openStore|importer|hubRoutes|v1Hub|storeRun)\b/);

const OF_THE_API =
  'test/{api,fleet-access,fleet-runs,hub,hub-store,import,imported-runs,mcp,registry,timed-readers}.test.ts';

/** The same files again, with each data folder's store in PostgreSQL. */
const postgres = {
  ...onTheClock,
  name: 'postgres',
  include: [...OF_STORES, OF_THE_API],
  exclude: CHOOSING_A_DATABASE,
  globalSetup: ['test/support/postgres-project.ts'],
  setupFiles: [...common.setupFiles, 'test/support/postgres-setup.ts'],
};

const suite = [
  { ...sharing, name: 'unit', include: UNITS, exclude: APART },
  { ...common, name: 'unit-apart', include: APART },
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
      // Much of a test's time is spent waiting, so there is room for more files than cores.
      maxWorkers: Math.min(6, availableParallelism() + 1),
      projects: ({ install, stores }[mode] ?? suite).map((test) => ({ test })),
    },
  };
});
