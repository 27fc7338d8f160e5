// Hugging Face's documented API on loopback: a paged tree listing, and files that redirect to a second origin.
import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const PAGE = 3;

export interface FakeRepo {
  files: Record<string, Buffer>;
  /** Its files need this token, though anyone may list them. */
  gatedBy?: string;
}

/** Change them between requests. */
interface Faults {
  ignoreRange?: boolean;
  /** Hang up after this many bytes of a file. */
  dropAfter?: number;
  /** Fall silent after this many bytes of a file. */
  stallAfter?: number;
  /** Serve these bytes instead of the listed ones. */
  substitute?: Buffer;
}

interface Seen {
  server: 'hub' | 'cdn';
  path: string;
  authorization: string | undefined;
  range: string | undefined;
}

const sha256 = (data: Buffer) => createHash('sha256').update(data).digest('hex');

async function listen(handler: RequestListener) {
  const server = createServer(handler);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

function refuse(response: ServerResponse, status: number, code: string) {
  response
    .writeHead(status, { 'x-error-code': code, 'content-type': 'application/json' })
    .end(JSON.stringify({ error: code }));
}

function treeOf({ files }: FakeRepo) {
  const folders = new Set(Object.keys(files).flatMap((path) => (path.includes('/') ? path.split('/', 1) : [])));
  const entries = Object.entries(files).map(([path, data]) => {
    const lfs = /\.(gguf|safetensors)$/.test(path)
      ? { oid: sha256(data), size: data.length, pointerSize: 134 }
      : undefined;
    return { type: 'file', oid: 'f'.repeat(40), size: data.length, lfs, path };
  });
  return [...[...folders].map((path) => ({ type: 'directory', oid: 'd'.repeat(40), size: 0, path })), ...entries];
}

export async function startFakeHuggingFace(repos: Record<string, FakeRepo>) {
  const requests: Seen[] = [];
  const faults: Faults = {};
  const blobs = new Map<string, Buffer>();
  const note = (server: Seen['server'], { url = '', headers }: IncomingMessage) =>
    requests.push({ server, path: url, authorization: headers.authorization, range: headers.range });

  const cdn = await listen((request, response) => {
    note('cdn', request);
    const data = faults.substitute ?? blobs.get(request.url ?? '');
    if (!data) return refuse(response, 404, 'NoSuchKey');
    const from = faults.ignoreRange ? 0 : Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
    if (from > 0) response.setHeader('content-range', `bytes ${from}-${data.length - 1}/${data.length}`);
    response.writeHead(from > 0 ? 206 : 200, { 'content-length': data.length - from });
    const { dropAfter, stallAfter } = faults;
    const limit = dropAfter ?? stallAfter;
    if (limit === undefined) return void response.end(data.subarray(from));
    // The pause lets the client take in what was sent before the connection goes.
    response.write(
      data.subarray(from, limit),
      () => dropAfter !== undefined && setTimeout(() => response.destroy(), 100),
    );
  });

  const hub = await listen((request, response) => {
    note('hub', request);
    const url = new URL(request.url ?? '', `http://${request.headers.host}`);
    const listed = /^\/api\/models\/([^/]+\/[^/]+)\/tree\/main$/.exec(url.pathname);
    const [, name = '', path = ''] = listed ?? /^\/([^/]+\/[^/]+)\/resolve\/main\/(.+)$/.exec(url.pathname) ?? [];
    const { authorization } = request.headers;
    const repo = repos[name];
    if (!repo) return refuse(response, authorization ? 404 : 401, 'RepoNotFound');
    if (listed) {
      const tree = treeOf(repo).filter(
        (entry) => url.searchParams.get('recursive') === 'true' || !entry.path.includes('/'),
      );
      const cursor = Number(url.searchParams.get('cursor'));
      url.searchParams.set('cursor', String(cursor + PAGE));
      if (cursor + PAGE < tree.length) response.setHeader('link', `<${url}>; rel="next"`);
      return void response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify(tree.slice(cursor, cursor + PAGE)));
    }
    if (repo.gatedBy && authorization !== `Bearer ${repo.gatedBy}`)
      return refuse(response, authorization ? 403 : 401, 'GatedRepo');
    const data = repo.files[decodeURIComponent(path)];
    if (!data) return refuse(response, 404, 'EntryNotFound');
    const blob = `/${sha256(data)}`;
    blobs.set(blob, data);
    response.writeHead(302, { location: cdn.url + blob }).end();
  });

  return { url: hub.url, requests, faults, close: async () => void (await Promise.all([hub.close(), cdn.close()])) };
}
