// Sends a run's folder on to its hub. The folder keeps everything, so a hub that is away loses nothing.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { PitwallError } from '../../core/errors.ts';
import type { Run } from '../../core/run.ts';
import { timedOut, withDeadline } from '../../engines/deadline.ts';
import type { Submission } from '../../store/slurm.ts';
import { type HubClient, needHub } from '../hub-client/find.ts';
import type { RunFolder } from './folder.ts';

const ANSWER_MS = 30_000;
const UPLOAD_MS = 300_000;

const pathOf = ({ id }: Run): string => `/api/slurm/runs/${id}`;

export const hubOf = ({ url, pin }: NonNullable<Submission['hub']>): Promise<HubClient> => needHub({ hub: url, pin });

/** So that a wrong address or token is found now, and not by every task. */
export async function checkHub(hub: HubClient): Promise<void> {
  await hub.request('GET', '/api/slurm', undefined, AbortSignal.timeout(ANSWER_MS)).catch((error) => {
    if (!(error instanceof PitwallError && error.code === 'not_found')) throw error;
    throw new PitwallError('not_found', `The hub at ${hub.url} is too old to take results from Slurm. Update it.`);
  });
}

export async function sendRun(hub: HubClient, run: Run): Promise<void> {
  await hub.request('PUT', pathOf(run), { run }, AbortSignal.timeout(ANSWER_MS));
}

/** Those that the hub has not acknowledged. */
export async function sendResults(hub: HubClient, run: Run, folder: RunFolder, stop?: AbortSignal): Promise<void> {
  async function upload(name: string, signal: AbortSignal): Promise<void> {
    const body = createReadStream(join(folder.path, 'results', name));
    const request = { method: 'POST', headers: { 'content-type': 'application/octet-stream' }, body, signal };
    await (await hub.fetch(`${pathOf(run)}/results`, request).finally(() => body.destroy())).body?.cancel();
  }
  const post = (name: string): Promise<void> =>
    withDeadline(stop ?? new AbortController().signal, UPLOAD_MS, timedOut, (signal) => upload(name, signal));
  // A run may be resubmitted with another hub.
  const receipt = (name: string): string => `${createHash('sha256').update(hub.url).digest('hex').slice(0, 8)}-${name}`;
  const sent = new Set(await folder.list('sent'));
  for (const name of await folder.list('results')) {
    if (sent.has(receipt(name))) continue;
    await post(name).catch(async (error) => {
      const code = error instanceof PitwallError ? error.code : null;
      // It would be refused again, and hold up those after it.
      if (code === 'bad_file') return;
      if (code !== 'not_found') throw error;
      await sendRun(hub, run);
      await post(name);
    });
    await folder.write(join('sent', receipt(name)), '');
  }
}
