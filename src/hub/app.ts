import { serveStatic } from '@hono/node-server/serve-static';
import { OpenAPIHono } from '@hono/zod-openapi';
import { bodyLimit } from 'hono/body-limit';
import { except } from 'hono/combine';
import { secureHeaders } from 'hono/secure-headers';
import { SOCKET_PATH } from '../core/fleet/protocol.ts';
import { usageError } from '../core/spec.ts';
import { packagePath, pitwallVersion } from '../machine/paths.ts';
import { CHALLENGE, PROOF, proofOf } from '../services/hub-client/running.ts';
import { IMPORTS_PATH } from '../services/upload/messages.ts';
import { authorise, type HubEnv, hidePurchases } from './access.ts';
import { errorReply, replyToError } from './errors.ts';
import type { Front } from './foreigners.ts';
import { watchRequests } from './metrics/requests.ts';
import { screenOtherSites } from './other-sites.ts';
import { autoNRoutes } from './routes/auto-n.ts';
import { baselineRoutes } from './routes/baselines.ts';
import { bulkRoutes } from './routes/bulk.ts';
import { cacheRoutes } from './routes/cache.ts';
import { composeRoutes } from './routes/compose.ts';
import { controlRoutes } from './routes/control.ts';
import { changelogRoutes } from './routes/dashboard/changelogs.ts';
import { curveRoutes } from './routes/dashboard/curves.ts';
import { pointDetailRoutes } from './routes/dashboard/point.ts';
import { viewRoutes } from './routes/dashboard/views.ts';
import { dataRoutes } from './routes/data.ts';
import { enrolRoutes } from './routes/enrol.ts';
import { fitRoutes } from './routes/fit.ts';
import { goodRunRoutes } from './routes/good-runs.ts';
import { importRoutes } from './routes/imports.ts';
import { jobRoutes } from './routes/jobs.ts';
import { liveRoutes } from './routes/live.ts';
import { machineRoutes } from './routes/machine.ts';
import { memberRoutes } from './routes/members.ts';
import { modelKeyRoutes } from './routes/model-keys.ts';
import { modelRoutes } from './routes/models.ts';
import { monitoringRoutes } from './routes/monitoring.ts';
import { pictureRoutes } from './routes/pictures.ts';
import { pointRoutes } from './routes/points.ts';
import { preflightRoutes } from './routes/preflight.ts';
import { registryRoutes } from './routes/registry.ts';
import { runRoutes } from './routes/runs.ts';
import { settingsRoutes } from './routes/settings.ts';
import type { App, Services } from './routes/shared.ts';
import { signInRoutes } from './routes/sign-in.ts';
import { DELIVERY_PATH, slurmRoutes } from './routes/slurm.ts';
import { statusRoutes } from './routes/status.ts';
import { taskRoutes } from './routes/tasks.ts';
import { telemetryRoutes } from './routes/telemetry.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { v1Routes } from './routes/v1/index.ts';

const ROUTES = [
  // First, since it stands before the routes that it caches.
  cacheRoutes,
  statusRoutes,
  monitoringRoutes,
  jobRoutes,
  runRoutes,
  pointRoutes,
  pictureRoutes,
  baselineRoutes,
  goodRunRoutes,
  liveRoutes,
  machineRoutes,
  telemetryRoutes,
  fitRoutes,
  memberRoutes,
  enrolRoutes,
  tokenRoutes,
  importRoutes,
  slurmRoutes,
  registryRoutes,
  preflightRoutes,
  modelKeyRoutes,
  modelRoutes,
  controlRoutes,
  taskRoutes,
  settingsRoutes,
  composeRoutes,
  autoNRoutes,
  bulkRoutes,
  curveRoutes,
  changelogRoutes,
  pointDetailRoutes,
  viewRoutes,
  dataRoutes,
  v1Routes,
];
const MAX_BODY_BYTES = 8 * 2 ** 20;

const NOT_UPGRADED =
  "This is the agents' WebSocket, and the request did not ask for one. A proxy must pass on the Upgrade and Connection headers.";

const limitBodies = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError: (c): Response => errorReply(c, 413, 'usage', 'A request may hold at most 8 MiB.'),
});

const headers = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    imgSrc: ["'self'", 'data:', 'blob:'],
    frameAncestors: ["'none'"],
  },
});

/** The page is the same for everyone and holds no data, so it needs no token. */
function servePage(app: App): void {
  const root = packagePath('dist', 'web');
  app.get('*', async (c, next) => {
    await next();
    // Assets are named by their content, while the page must be fetched afresh after an update.
    const isAsset = c.req.path.startsWith('/assets/') && c.res.ok;
    c.header('Cache-Control', isAsset ? 'max-age=31536000, immutable' : 'no-cache');
  });
  app.get('*', serveStatic({ root, precompressed: true }));
  app.get('/assets/*', (c) => c.notFound());
  const pageOf = (path: string): string => (path === '/explorer' ? 'explorer.html' : 'index.html');
  app.get('*', serveStatic({ root, rewriteRequestPath: pageOf }));
}

export interface AppOptions extends Front {
  isPublic: boolean;
  /** What it proves itself with to commands on its data folder. */
  key: string;
}

export function createApp(services: Services, options: AppOptions): App {
  const { gate } = services;
  const app = new OpenAPIHono<HubEnv>({
    defaultHook: (result): void => {
      if (!result.success) throw usageError(result.error);
    },
  });
  app.onError(replyToError);
  app.notFound((c) => errorReply(c, 404, 'not_found', 'There is no such route. /api/openapi.json lists them.'));
  app.use(watchRequests(services.monitor), headers, screenOtherSites(options));
  app.use(authorise(gate, options.isPublic), hidePurchases, except([IMPORTS_PATH, DELIVERY_PATH], limitBodies));

  app.get('/health', (c, next) => {
    const challenge = c.req.header(CHALLENGE);
    if (challenge) c.header(PROOF, proofOf(options.key, challenge));
    return next();
  });
  signInRoutes(app, gate, options.hasTls || options.proxy !== null);
  app.get(SOCKET_PATH, (c) => errorReply(c, 426, 'usage', NOT_UPGRADED));
  for (const register of ROUTES) register(app, services);
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  app.doc31('/api/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Pitwall hub', version: pitwallVersion() },
    security: [{ token: [] }],
  });
  app.all('/api/*', (c) => c.notFound());
  servePage(app);
  return app;
}
