import { Readable } from 'node:stream';
import { expect, it, onTestFinished, vi } from 'vitest';
import { type Response, requestBytes } from '../download.ts';
import { Hub } from './hub.ts';

vi.mock('../download.ts', async (original) => ({ ...(await original<object>()), requestBytes: vi.fn() }));

it.each([
  [302, { location: 'http://cdn.invalid/list' }],
  [200, { link: '<http://cdn.invalid/list>; rel="next"' }],
])('is not led from HTTPS to plain HTTP by a %i', async (statusCode, headers) => {
  vi.stubEnv('HF_ENDPOINT', 'https://hub.invalid');
  onTestFinished(() => void vi.unstubAllEnvs());
  const body = Object.assign(Readable.from([]), { text: async () => '[]' });
  const reply = { statusCode, headers, body } as unknown as Response;
  const asked = vi.mocked(requestBytes).mockReset().mockResolvedValue(reply);
  await expect(new Hub('o/r', undefined, 1000).list()).rejects.toThrow('hub.invalid redirects to plain HTTP');
  expect(asked).toHaveBeenCalledTimes(1);
});
