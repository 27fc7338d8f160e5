// What a hub fetches when an admin gives it an address.
import type { Found, SourceOptions } from '../../ingest/input.ts';
import { findRemote } from '../../ingest/sources/index.ts';
import { skipped } from '../../ingest/sources/member.ts';
import { configKindOf } from '../bench-race/files.ts';

const NO_SETUP = 'It sets up machines or models, which a fetched file may not. Download it, and drop it here.';

export async function* findFetched(source: string, options: SourceOptions): AsyncGenerator<Found> {
  for await (const found of findRemote(source, { ...options, isFenced: true })) {
    // A file that cannot be read is reported by the import, which reads it next.
    const isSetup = found.type === 'input' && (await configKindOf(found.input, true).catch(() => null)) !== null;
    yield isSetup ? skipped(found.input.name, NO_SETUP) : found;
  }
}
