// The real command, through a real nginx, to a fake engine.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { makeCertificate } from './support/certificate.ts';
import { type FakeOpenAi, startOpenAi } from './support/fake-openai.ts';
import { codesOf } from './support/flags.ts';
import { startNginx } from './support/nginx.ts';
import { findPart } from './support/parts.ts';
import { pitwall } from './support/pitwall.ts';
import { flagOf, token } from './support/streams.ts';
import { tempFolder } from './support/temp.ts';

const nginx = findPart('nginx');
const openssl = findPart('openssl');

const STREAMING = 'proxy_http_version 1.1; proxy_buffering off;';
const GZIP = 'gzip on; gzip_types *; gzip_min_length 1; gzip_proxied any;';

interface SetUp {
  engine?: FakeOpenAi;
  prefix?: string;
  tls?: { key: string; cert: string };
}

async function startProxied(directives: string, { engine: options, prefix = '', tls }: SetUp = {}) {
  const engine = await startOpenAi(options);
  const location = `location / { return 404; } location ~ ^${prefix}(/.*)$ { proxy_pass ${engine.url}$1; }`;
  const proxy = await startNginx(nginx as string, tempFolder(), `${directives} ${location}`, tls);
  onTestFinished(proxy.stop);
  const home = tempFolder();

  async function sweep(shape: string, ...more: string[]) {
    const args = `sweep --model fake --url ${proxy.url}${prefix}/v1 --isl 16 --warmup 0 --json ${shape}`.split(' ');
    const ended = await pitwall([...args, ...more], { home });
    return { ...ended, result: ended.json.results?.[0] };
  }
  const logged = () =>
    readFileSync(proxy.log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
  return { engine, home, sweep, logged };
}

const SMALL = '--osl 6 --concurrency 4 --requests 24';
/** Every request of SMALL, once and in full. */
const WHOLE = { status: 'ok', metrics: { completed: 24, failed: 0, total_output_tokens: 144 } };
/** A burst takes a few milliseconds to read, which beside a short TTFT counts as lateness, and withholds other flags. */
const SLOW_TO_START = { engine: { ttftMs: 800 } };
/** A loaded test machine may rightly raise client_saturated. */
const doubtsOf = (result: Parameters<typeof codesOf>[0]) =>
  codesOf(result).filter((code) => code !== 'client_saturated');

describe.skipIf(!nginx)('behind nginx', () => {
  describe.skipIf(!openssl)('with TLS, a path prefix and a header that it insists on', () => {
    const HEADER = ['--header', 'X-Gate: open-sesame-1'];
    const routes: FakeOpenAi['routes'] = {
      '/metrics': ({ response }) => response.end('vllm:num_preemptions_total 7\n'),
    };

    async function start() {
      const { keyPath, certPath } = makeCertificate(openssl as string);
      const tls = { key: keyPath, cert: certPath };
      const gate = `${STREAMING} keepalive_requests 3; if ($http_x_gate != "open-sesame-1") { return 403; }`;
      return {
        ...(await startProxied(gate, { tls, prefix: '/team/llm', engine: { routes } })),
        ca: ['--ca', tls.cert],
      };
    }

    it('measures from every worker, reads /metrics, and keeps the header out of what it writes', async () => {
      const { sweep, ca, home, logged } = await start();
      const { result, stdout, stderr } = await sweep(SMALL, '--workers', '2', ...ca, ...HEADER);
      expect(result).toMatchObject(WHOLE);
      expect([result.metrics.engine_preemptions, doubtsOf(result)]).toEqual([0, []]);
      expect(logged().filter(([, status, path]) => status === '403' || !path?.startsWith('/team/llm/'))).toEqual([]);
      const stored = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isFile());
      expect(
        [stdout, stderr, ...stored.map(({ name }) => readFileSync(join(home, name), 'latin1'))].join(),
      ).not.toContain('sesame');
    });

    it('names the option that is missing', async () => {
      const { sweep, ca, engine } = await start();
      expect(await sweep(SMALL, ...HEADER)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/certificate.*--ca/s),
      });
      expect(await sweep(SMALL, ...ca)).toMatchObject({ status: 1, stderr: expect.stringMatching(/403.*--header/s) });
      expect(engine.calls).toEqual([]);
    });
  });

  it.each([
    ['closes a connection after three requests', `${STREAMING} keepalive_requests 3;`, SMALL],
    [
      'closes idle connections as they are reused',
      `${STREAMING} keepalive_timeout 20ms;`,
      '--osl 6 --rate 30 --requests 24',
    ],
    ['keeps no connection', `${STREAMING} keepalive_timeout 0;`, SMALL],
    ['speaks HTTP/1.0 to the engine', 'proxy_http_version 1.0; proxy_buffering off;', SMALL],
    ['ends a body by closing', `${STREAMING} chunked_transfer_encoding off;`, SMALL],
    ['would compress', `${STREAMING} ${GZIP}`, SMALL],
  ])('loses and repeats no request when it %s', async (_, directives, shape) => {
    const { sweep, engine } = await startProxied(directives);
    const { result } = await sweep(shape);
    expect(result).toMatchObject(WHOLE);
    expect([engine.generations.length, doubtsOf(result)]).toEqual([24, []]);
  });

  it('keeps its connections open where it may', async () => {
    const { sweep, logged } = await startProxied(STREAMING);
    expect((await sweep(SMALL)).result).toMatchObject(WHOLE);
    const connections = logged().flatMap(([connection, , path]) => (path?.endsWith('completions') ? [connection] : []));
    expect(new Set(connections).size).toBeLessThanOrEqual(12);
  });

  it.each([
    ['held to its end', 24],
    ['let through in a few blocks', 150],
  ])('flags a reply that proxy_buffering has %s', async (_, osl) => {
    // With HTTP/1.0 the engine's reply has no chunks, and nginx waits to fill each 4 kB buffer.
    const { sweep } = await startProxied(
      'proxy_http_version 1.0; proxy_buffering on; proxy_buffer_size 4k; proxy_buffers 8 4k;',
      SLOW_TO_START,
    );
    const { result } = await sweep(`--osl ${osl} --concurrency 2 --requests 2`);
    expect(result.metrics).toMatchObject({ completed: 2, total_output_tokens: 2 * osl });
    expect(flagOf(result, 'bundled_tokens')).toMatch(/proxy/);
  });

  it('gives no speed, and says why, for a short reply that proxy_buffering held back', async () => {
    const { sweep } = await startProxied('proxy_http_version 1.0; proxy_buffering on;', SLOW_TO_START);
    const { result } = await sweep('--osl 8 --concurrency 2 --requests 4');
    expect(result.metrics).not.toHaveProperty('median_intvty');
    expect(flagOf(result, 'bundled_tokens')).toMatch(/proxy/);
  });

  it('counts 502 pages and cut streams as failures, in plain words', async () => {
    const reply: FakeOpenAi['reply'] = ({ response }, index) => {
      if (index % 4 === 1) return response.destroy();
      return index % 4 === 3 ? response.write(token, () => response.destroy()) : 'default';
    };
    const { sweep, engine } = await startProxied(STREAMING, { engine: { reply } });
    const { result } = await sweep('--osl 6 --concurrency 1 --requests 8');
    expect([result.metrics.completed, result.metrics.failed, engine.generations.length]).toEqual([4, 4, 8]);
    expect(flagOf(result, 'failures')).toMatch(/502/);
    expect(flagOf(result, 'failures')).not.toMatch(/<\w+>/);
  });

  it('says that the engine behind it is down', async () => {
    const { sweep, engine } = await startProxied(STREAMING);
    engine.close();
    expect(await sweep(SMALL)).toMatchObject({ status: 1, stderr: expect.stringMatching(/502.*proxy/s) });
  });
});
