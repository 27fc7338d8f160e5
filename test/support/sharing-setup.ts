// For files that take turns in one process: each leaves the next only the libraries that it loaded.
import { afterAll, vi } from 'vitest';

const before = { ...process.env };

// Registered before the file's own hooks, so it runs after them.
afterAll(() => {
  vi.useRealTimers().unstubAllEnvs().unstubAllGlobals().resetModules();
  for (const name of Object.keys(process.env)) if (!(name in before)) delete process.env[name];
  Object.assign(process.env, before);
});
