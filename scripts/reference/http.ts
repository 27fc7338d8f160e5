// docs/http-api.md, from the hub's OpenAPI document and its access table.
import { needOf } from '../../src/hub/access.ts';
import { createApp } from '../../src/hub/app.ts';
import { Credentials } from '../../src/hub/credentials.ts';
import { Dispatcher } from '../../src/hub/dispatcher.ts';
import { Fleet } from '../../src/hub/fleet/fleet.ts';
import { Gate } from '../../src/hub/gate.ts';
import { Monitor } from '../../src/hub/monitor.ts';
import type { App, Services } from '../../src/hub/routes/shared.ts';
import { Tasks } from '../../src/hub/tasks.ts';
import { withScratchStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/schema.ts';
import { code, page, plain, table } from './markdown.ts';

interface Schema {
  description?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
}

interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  summary?: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

const INTRODUCTION = `Every route of [the hub](hub.md). \`/api/openapi.json\` has the full schemas, and [InferenceX's routes](api.md) says how those under
\`/api/v1/\` differ from its own. A program sends [a token](access.md) as \`Authorization: Bearer\`:

\`\`\`sh
curl localhost:7489/api/runs -H "Authorization: Bearer $PITWALL_TOKEN" \\
  --json '{"kind": "race", "lanes": [{"engine": "builtin", "model": "shape:smollm2-135m"}]}'
\`\`\`

An error is \`{error: {code, message}}\`. Its status is 502 or 504 when the fault is an engine's or a model repository's.`;

const CALLERS = {
  anyone: 'Anyone: it holds no data',
  public: 'A read or admin token, and anyone under `--public`',
  read: 'A read or admin token',
  admin: 'An admin token',
};

/** The routes that are not for programs, and so are not in the document. */
const UNDESCRIBED: Record<string, string> = {
  'GET /api/openapi.json': 'The OpenAPI document',
  'GET /signin': "The sign-in link: trades its `token` for a browser's cookie",
  'POST /signin': 'The same, for a token that is pasted into the page',
  'GET /api/agent/socket': "An agent's WebSocket, on which it then shows its credential",
  'GET /install/{sha256}': 'The package that a new machine installs',
};

/** The first whose pattern matches takes a route. */
const GROUPS: Record<string, RegExp> = {
  'Runs and results': /^\/api\/(runs|results|export|baselines|last-good|live|preflight|compute|slurm)\b/,
  Machines: /^\/api\/(machines|enrolments|ownership|doctor|telemetry|fit)\b/,
  'Models and checkpoints': /^\/api\/(models|model-keys|checkpoints|tasks)\b/,
  'Imports and the registry': /^\/api\/(imports|overlay|registry)\b/,
  "The dashboard's data": /^\/api\/dashboard\b/,
  "InferenceX's routes": /^\/api\/(v1|unofficial-run|gpu-metrics)\b/,
  'The hub itself': /^/,
};

/** A hub's routes. It listens nowhere. */
async function withApp<T>(store: Store, use: (app: App) => T): Promise<T> {
  const fleet = new Fleet(store, null);
  const dispatcher = new Dispatcher(store, fleet);
  const closing = new AbortController();
  const services: Services = {
    store,
    fleet,
    dispatcher,
    gate: new Gate(store, new Credentials('unused')),
    monitor: new Monitor(fleet, dispatcher),
    tasks: new Tasks(),
    agent: null,
    closing: closing.signal,
    reach: () => ({ urls: [], isLoopback: true, pin: null }),
    onWatcher: () => {},
  };
  try {
    return use(createApp(services, { hasTls: false, proxy: null, isPublic: false, key: 'unused' }));
  } finally {
    closing.abort();
    services.gate.close();
    await fleet.close();
  }
}

/** Each route as it was registered, by the name that OpenAPI gives it. Those with a `*` are the page, and 404s. */
const routesOf = (app: App): Map<string, string> =>
  new Map(
    app.routes
      .filter(({ path }) => !path.includes('*'))
      .map(({ method, path }) => [`${method} ${path.replace(/:(\w+)/g, '{$1}')}`, `${method} ${path}`]),
  );

function fieldOf(name: string, schema: Schema = {}, isRequired = false): string {
  const values = schema.enum?.filter((value) => value !== null).map((value) => code(String(value)));
  const notes = [
    schema.description && plain(schema.description).replace(/\.$/, ''),
    values?.join(', '),
    schema.default != null &&
      `default ${code(typeof schema.default === 'string' ? schema.default : JSON.stringify(schema.default))}`,
  ].filter(Boolean);
  return `${isRequired ? `**${code(name)}**` : code(name)}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}

function takenBy({ parameters = [], requestBody }: Operation): string {
  const query = parameters
    .filter((one) => one.in === 'query' || one.schema?.enum)
    .map((one) => fieldOf(one.name, { description: one.description, ...one.schema }, one.required));
  const { properties = {}, required = [] } = requestBody?.content?.['application/json']?.schema ?? {};
  const fields = Object.entries(properties).map(([name, one]) => fieldOf(name, one, required.includes(name)));
  const body = requestBody && `Body: ${fields.join(', ') || plain(requestBody.description ?? 'the bytes')}`;
  return [query.join(', '), body].filter(Boolean).join('. ');
}

function givenBy({ responses = {} }: Operation): string {
  const [, reply] = Object.entries(responses).find(([status]) => status.startsWith('2')) ?? [];
  const schema = reply?.content?.['application/json']?.schema ?? {};
  const shapes = (schema.anyOf ?? [schema]).map(({ properties = {} }) => Object.keys(properties).join(', '));
  if (shapes.includes('')) return plain(reply?.description ?? '');
  return [...new Set(shapes)].map((names) => code(`{${names}}`)).join(' or ');
}

function pageOf(app: App): string {
  const { paths } = app.getOpenAPI31Document({ openapi: '3.1.0', info: { title: '', version: '' } });
  const groups = new Map<string, string[][]>(Object.keys(GROUPS).map((title) => [title, []]));
  const pathOf = (route: string): string => route.split(' ')[1] ?? '';
  // By code units, since a locale's order differs between machines.
  const routes = [...routesOf(app)].sort(([a], [b]) => Number(pathOf(a) > pathOf(b)) - Number(pathOf(a) < pathOf(b)));
  for (const [route, registered] of routes) {
    const [method = '', path = ''] = route.split(' ');
    const described = (paths?.[path] as Record<string, Operation> | undefined)?.[method.toLowerCase()];
    const operation = described ?? { summary: UNDESCRIBED[route] };
    if (!operation.summary) throw new Error(`${route} has no summary. Give it one in its createRoute.`);
    const does = plain([operation.summary, operation.description].filter(Boolean).join('. ')).replace(/\.$/, '');
    const [title = ''] = Object.entries(GROUPS).find(([, pattern]) => pattern.test(path)) ?? [];
    groups.get(title)?.push([code(route), needOf(registered), does, takenBy(operation), givenBy(operation)]);
  }
  const titles = ['Route', 'Who', 'Does', 'Takes', 'Gives'];
  return page('the routes in src/hub and its access table', [
    '# HTTP API reference',
    INTRODUCTION,
    ...table(['Who', 'May call it'], Object.entries(CALLERS)),
    'Under **Takes** are the query parameters, then the fields of the JSON body. Those in bold are required.',
    ...[...groups].flatMap(([title, rows]) => [`## ${title}`, ...table(titles, rows)]),
  ]);
}

export const httpReference = (): Promise<string> => withScratchStore((store) => withApp(store, pageOf));
