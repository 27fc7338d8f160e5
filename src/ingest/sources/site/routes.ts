// Fetches a site's routes, and hands over their rows.
import { isObject } from '../../../core/json.ts';
import { decoded } from '../../../machine/decode.ts';
import type { Json } from '../../format.ts';
import type { Found, Input } from '../../input.ts';
import { jsonRows } from '../../text/json-rows.ts';
import { shown } from '../addresses.ts';
import type { Ask } from '../net/client.ts';
import { isRefusal } from '../net/faults.ts';
import type { Download, Remote } from '../net/remote.ts';

export interface Site {
  remote: Remote;
  credit: string;
  /** For a route under `/api/v1/`, with its query. */
  ask(route: string): Ask;
}

/** `lacking`: the site has no such route. `refused`: it has, and does not take the query. */
export type Answer = Download | 'lacking' | 'refused';

export const LACKING = 'The site does not serve this.';

export const nameOf = (site: Site, route: string): string => shown(site.ask(route).url);

export async function fetchRoute(site: Site, route: string, signal?: AbortSignal): Promise<Answer> {
  site.remote.options.onProgress(`Fetching ${nameOf(site, route)}`);
  try {
    const download = await site.remote.download({ ...site.ask(route), signal });
    // Some hosts answer every unknown path with their front page.
    return download.isPage ? 'lacking' : download;
  } catch (error) {
    if (isRefusal(error, 404, 405, 410, 501)) return 'lacking';
    if (isRefusal(error, 400, 422)) return 'refused';
    throw error;
  }
}

async function* rowsWhere(input: Input, keeps: (row: Json) => boolean): AsyncGenerator<Uint8Array> {
  let opening = '[';
  for await (const rows of jsonRows(decoded(input.open()))) {
    const kept = rows.filter((row) => !isObject(row) || keeps(row));
    if (kept.length === 0) continue;
    yield Buffer.from(opening + JSON.stringify(kept).slice(1, -1));
    opening = ',';
  }
  yield Buffer.from(opening === '[' ? '[]' : ']');
}

/** The routes cannot filter by themselves, so rows are left out here, where `keeps` is given. */
export async function* readRoute(
  site: Site,
  route: string,
  download: Download,
  keeps?: (row: Json) => boolean,
): AsyncGenerator<Found> {
  const path = [route.replace(/\?.*/, '').replace('/', '-')];
  const known = { name: nameOf(site, route), path, isNamed: true, isCatchUp: true, credit: site.credit };
  for await (const found of site.remote.read(download, known)) {
    if (found.type !== 'input' || !keeps) yield found;
    else
      yield {
        type: 'input',
        input: { ...found.input, open: (): AsyncIterable<Uint8Array> => rowsWhere(found.input, keeps) },
      };
  }
}
