// What readers ask a hub whose last night is `last`, and how one is asked.
import { request } from 'node:http';
import { dateOf } from '../dashboard/history.ts';
import type { Hub } from '../with-hub.ts';

export type Question = [name: string, path: (last: number) => string];

const SLICE = 'kind=sweep&model=dsr1&workload=8k1k';
const BENCHMARKS = '/api/v1/benchmarks?model=DeepSeek-R1-0528';
const midway = (last: number): number => Math.floor(last / 2);

export const CURVES = `/api/dashboard/curves?${SLICE}`;

/** Of the largest model, unless they say otherwise. */
export const TARGETED: Question[] = [
  ["Explorer's catalog", () => '/api/dashboard/catalog'],
  ["Explorer's curves", () => CURVES],
  ["Explorer's curves, as of a date", (last) => `${CURVES}&date=${dateOf(midway(last))}`],
  ["Explorer's curves, the lab's own", () => '/api/dashboard/curves?kind=sweep&own=true'],
  ["Explorer's dates", () => `/api/dashboard/days?${SLICE}`],
  ['v1/benchmarks', () => BENCHMARKS],
  ['v1/benchmarks, of a smaller model', () => '/api/v1/benchmarks?model=GLM-5'],
  ['v1/benchmarks, as of a date', (last) => `${BENCHMARKS}&date=${dateOf(midway(last))}`],
  ['v1/benchmarks, on a date', (last) => `${BENCHMARKS}&date=${dateOf(midway(last))}&exact=true`],
  ['v1/benchmarks, as of a run', (last) => `${BENCHMARKS}&runId=${1000 + midway(last)}`],
];

/** Their replies hold every night, and so grow with the history. */
export const WHOLE_HISTORY: Question[] = [
  ['Trend', () => `/api/dashboard/trend?${SLICE}`],
  ["Explorer's curves, every run pooled", () => `${CURVES}&pool=true`],
  ["Data page's volume", () => '/api/dashboard/volume'],
  ['v1/benchmarks/history', () => '/api/v1/benchmarks/history?model=DeepSeek-R1-0528&isl=8192&osl=1024'],
  ['v1/availability', () => '/api/v1/availability'],
  ['v1/submissions', () => '/api/v1/submissions'],
];

export interface Answer {
  ms: number;
  /** As it was sent. */
  body: Buffer;
  wasCached: boolean;
}

/** To its last byte. Anything but 200 is an error. */
export function ask({ link }: Hub, path: string, method = 'GET', encoding = 'gzip'): Promise<Answer> {
  const headers = { authorization: `Bearer ${link.searchParams.get('token')}`, 'accept-encoding': encoding };
  const start = performance.now();
  return new Promise((resolve, reject) => {
    request(link.origin + path, { method, headers }, (reply) => {
      reply.toArray().then((pieces) => {
        const [ms, body] = [performance.now() - start, Buffer.concat(pieces)];
        if (reply.statusCode !== 200) reject(new Error(`${path} gave ${reply.statusCode}: ${body.subarray(0, 200)}`));
        resolve({ ms, body, wasCached: reply.headers['cache-status'] !== 'Pitwall; fwd=miss' });
      }, reject);
    })
      .on('error', reject)
      .end();
  });
}

/** After a purge, which also outdates all that the hub keeps between replies. */
export async function askAfresh(hub: Hub, path: string): Promise<Answer> {
  await ask(hub, '/api/v1/invalidate', 'POST');
  const answer = await ask(hub, path);
  if (answer.wasCached) throw new Error(`${path} came from the cache.`);
  return answer;
}
