// Apart from the fetching, which the hub's own thread need not load.
import type { FetchOrder } from '../../core/data/imports.ts';
import { PitwallError } from '../../core/errors.ts';
import { runAddress, webAddress, withoutSecrets } from '../../ingest/sources/addresses.ts';
import { isRemote } from '../../ingest/sources/index.ts';

/** Throws for what cannot be fetched. The text is not repeated, since it may be a secret that was pasted by mistake. */
export function checkFetch({ source, since }: FetchOrder): void {
  if (!isRemote(source)) {
    const remedy = "Give a GitHub run's address or id, an https:// or gs:// address, or `inferencex`.";
    throw new PitwallError('usage', `That is not an address, and the hub opens no path. ${remedy}`);
  }
  if (since !== undefined && runAddress(source)) {
    throw new PitwallError('usage', 'A first day applies to a site or a bucket, and this is one run. Leave it out.');
  }
}

/** As it is shown and stored. */
export const nameOfSource = (source: string): string => withoutSecrets(webAddress(source)?.href ?? source);
