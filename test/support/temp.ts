import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folders: string[] = [];

afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** A new folder, removed when the test file ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-test-'));
  folders.push(folder);
  return folder;
}
