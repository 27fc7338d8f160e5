// What a hub fetches when an admin gives it an address.
import type { FetchOrder } from '../../core/data/imports.ts';
import { PitwallError } from '../../core/errors.ts';
import type { Found, SourceOptions } from '../../ingest/input.ts';
import { runAddress, webAddress } from '../../ingest/sources/addresses.ts';
import { findRemote, isRemote } from '../../ingest/sources/index.ts';
import { skipped } from '../../ingest/sources/member.ts';
import { configKindOf } from '../bench-race/files.ts';
import { withoutSecrets } from '../import.ts';

const NO_SETUP = 'It sets up machines or models, which a fetched file may not. Download it, and drop it here.';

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

export async function* findFetched(source: string, options: SourceOptions): AsyncGenerator<Found> {
  for await (const found of findRemote(source, { ...options, isFenced: true })) {
    // A file that cannot be read is reported by the import, which reads it next.
    const isSetup = found.type === 'input' && (await configKindOf(found.input, true).catch(() => null)) !== null;
    yield isSetup ? skipped(found.input.name, NO_SETUP) : found;
  }
}
