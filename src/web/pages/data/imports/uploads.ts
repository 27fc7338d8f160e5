// Files on their way to the hub. They go on when the user moves to another page, though not when the tab closes.
import { type DroppedFile, dropBody, LARGEST_DROP, topsOf } from '../../../../core/data/drop.ts';
import type { Gaps, ImportJob } from '../../../../core/data/imports.ts';
import { follow } from '../../../dashboard/imports/jobs.ts';
import { checkFiles } from '../../../dashboard/imports/pick.ts';
import { cellOf } from '../../../data/cell.ts';
import { noAnswer, refusalOf } from '../../../data/http.ts';

export interface Upload {
  id: number;
  sources: string[];
  sent: number;
  size: number;
  error: Error | null;
  /** Stops it, if it is still going, and takes it off the page. */
  remove(): void;
}

export const uploads = cellOf<Upload[]>([]);
let count = 0;

window.addEventListener('beforeunload', (event) => {
  if (uploads.get().some(({ error }) => !error)) event.preventDefault();
});

export function startUpload(files: DroppedFile[], flags: Gaps): void {
  checkFiles(files, LARGEST_DROP, 'Drop a part at a time, or use `pitwall import`.');
  const [id, body] = [++count, dropBody(files, { flags })];
  // `fetch` does not say how much it has sent.
  const sending = new XMLHttpRequest();
  const update = (change: Partial<Upload>): void =>
    uploads.set(uploads.get().map((one) => (one.id === id ? { ...one, ...change } : one)));
  function remove(): void {
    sending.abort();
    uploads.set(uploads.get().filter((one) => one.id !== id));
  }
  sending.upload.onprogress = ({ loaded }): void => update({ sent: loaded });
  sending.onerror = (): void => update({ error: noAnswer() });
  sending.onload = (): void => {
    if (sending.status === 202) void follow(sending.response as ImportJob, files).then(remove);
    else update({ error: refusalOf(sending.status, sending.response) });
  };
  sending.open('POST', '/api/imports');
  sending.responseType = 'json';
  sending.send(body);
  uploads.set([{ id, sources: topsOf(files), sent: 0, size: body.size, error: null, remove }, ...uploads.get()]);
}
