import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { Run } from '../../core/run.ts';
import type { HubClient } from '../hub-client/find.ts';
import type { RunFolder } from './folder.ts';
import { sendResults } from './to-hub.ts';

it('gives up on a hub that never answers an upload, and does not mark it as sent', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  async function fetch(_: string, { body, signal }: { body: Readable; signal: AbortSignal }): Promise<never> {
    // The file is not there, and is never read.
    body.on('error', () => {});
    const aborted = once(signal, 'abort');
    vi.runAllTimers();
    await aborted;
    throw signal.reason;
  }
  const write = vi.fn();
  const folder = { path: 'nowhere', list: async (kind: string) => (kind === 'results' ? ['one'] : []), write };
  const hub = { url: 'http://127.0.0.1:1', fetch } as unknown as HubClient;
  const sending = sendResults(hub, { id: 'run' } as Run, folder as unknown as RunFolder);
  await expect(sending).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(write).not.toHaveBeenCalled();
});
