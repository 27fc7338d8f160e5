// InferenceX's routes in this process, over a store that lasts for a file's or a suite's tests.
import { OpenAPIHono } from '@hono/zod-openapi';
import { afterAll, expect } from 'vitest';
import type { HubEnv } from '../../src/hub/access.ts';
import type { Services } from '../../src/hub/routes/shared.ts';
import { v1Routes } from '../../src/hub/routes/v1/index.ts';
import { runImport } from '../../src/services/import.ts';
import { openStore } from '../../src/store/open.ts';
import { folderOf } from './importing.ts';
import { tempFolder } from './temp.ts';

// biome-ignore lint/suspicious/noExplicitAny: JSON, as a client sees it
export type Row = Record<string, any>;

export function v1Hub(after: (end: () => Promise<void>) => void = afterAll) {
  const home = tempFolder();
  const opening = openStore(home).then((store) => {
    const app = new OpenAPIHono<HubEnv>();
    v1Routes(app, { store } as Services);
    return { store, app };
  });
  after(async () => (await opening).store.destroy());

  async function add(...sources: string[]) {
    const { signal } = new AbortController();
    const report = await runImport((await opening).store, {
      sources,
      flags: {},
      dryRun: false,
      signal,
      onProgress() {},
    });
    expect(report.rejected).toEqual([]);
    return report;
  }

  /** A route under /api/v1/, unless it starts with a slash. */
  async function ask(route: string) {
    const response = await (await opening).app.request(route.startsWith('/') ? route : `/api/v1/${route}`);
    return { status: response.status, json: JSON.parse(await response.text()) };
  }

  async function get(route: string) {
    const { status, json } = await ask(route);
    expect(status, JSON.stringify(json).slice(0, 200)).toBe(200);
    return json;
  }
  return { home, opening, add, addFiles: (files: Record<string, unknown>) => add(folderOf(files)), ask, get };
}
