import { setFlagsFromString } from 'node:v8';
import type { ImportReport } from '../core/import-report.ts';
import { homePath } from '../machine/home.ts';
import { loadModule } from '../machine/modules.ts';
import type { HubClient } from '../services/hub-client/find.ts';
import { type ImportOrder, runImport } from '../services/import.ts';
import { hasStore, openThreadedStore } from '../store/open.ts';
import { EXIT_FAILED } from './fail.ts';
import { interruption } from './interrupt.ts';
import { statusLine } from './status-line.ts';

async function importHere(order: ImportOrder): Promise<ImportReport> {
  // Left alone, V8 lets the heap of a long import grow to four times what is live.
  setFlagsFromString('--heap-growing-percent=100');
  const store = order.dryRun && !(await hasStore(homePath())) ? null : await openThreadedStore(homePath());
  try {
    return await runImport(store, order);
  } finally {
    await store?.destroy();
  }
}

async function importThere(hub: HubClient, order: ImportOrder): Promise<ImportReport> {
  type Uploading = typeof import('../services/upload/import-to-hub.ts');
  return (await loadModule<Uploading>('services/upload/import-to-hub.js')).importToHub(hub, order);
}

/** Imports with progress, and fails the command when anything was rejected. */
export async function importWithProgress(
  wanted: Omit<ImportOrder, 'signal' | 'onProgress'>,
  hub: HubClient | null,
): Promise<ImportReport> {
  const status = statusLine();
  const order = { ...wanted, signal: interruption(), onProgress: status.show };
  const report = await (hub ? importThere(hub, order) : importHere(order)).finally(status.clear);
  if (report.rejected_count > 0) process.exitCode = EXIT_FAILED;
  return report;
}
