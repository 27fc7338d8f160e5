import { serveStatic } from '@hono/node-server/serve-static';
import { OpenAPIHono } from '@hono/zod-openapi';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { usageError } from '../core/spec.ts';
import { packagePath, pitwallVersion } from '../machine/paths.ts';
import { authorise, type HubEnv, hidePurchases, refuseForeigners, signIn } from './access.ts';
import type { Credentials } from './credentials.ts';
import { errorReply, replyToError } from './errors.ts';
import { baselineRoutes } from './routes/baselines.ts';
import { bulkRoutes } from './routes/bulk.ts';
import { controlRoutes } from './routes/control.ts';
import { enrolRoutes } from './routes/enrol.ts';
import { fitRoutes } from './routes/fit.ts';
import { jobRoutes } from './routes/jobs.ts';
import { liveRoutes } from './routes/live.ts';
import { machineRoutes } from './routes/machine.ts';
import { memberRoutes } from './routes/members.ts';
import { modelKeyRoutes } from './routes/model-keys.ts';
import { modelRoutes } from './routes/models.ts';
import { pointRoutes } from './routes/points.ts';
import { preflightRoutes } from './routes/preflight.ts';
import { runRoutes } from './routes/runs.ts';
import { settingsRoutes } from './routes/settings.ts';
import type { App, Services } from './routes/shared.ts';
import { statusRoutes } from './routes/status.ts';
import { storeRoutes } from './routes/store.ts';
import { taskRoutes } from './routes/tasks.ts';
import { telemetryRoutes } from './routes/telemetry.ts';
import { tokenRoutes } from './routes/tokens.ts';

const ROUTES = [
  statusRoutes,
  jobRoutes,
  runRoutes,
  pointRoutes,
  baselineRoutes,
  liveRoutes,
  machineRoutes,
  telemetryRoutes,
  fitRoutes,
  memberRoutes,
  enrolRoutes,
  tokenRoutes,
  storeRoutes,
  preflightRoutes,
  modelKeyRoutes,
  modelRoutes,
  controlRoutes,
  taskRoutes,
  settingsRoutes,
  bulkRoutes,
];
const MAX_BODY_BYTES = 8 * 2 ** 20;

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
  app.get('*', serveStatic({ root }));
  app.get('/assets/*', (c) => c.notFound());
  app.get('*', serveStatic({ root, path: 'index.html' }));
}

export function createApp(services: Services, credentials: Credentials, isPublic: boolean): App {
  const app = new OpenAPIHono<HubEnv>({
    defaultHook: (result): void => {
      if (!result.success) throw usageError(result.error);
    },
  });
  app.onError(replyToError);
  app.notFound((c) => errorReply(c, 404, 'not_found', 'There is no such route. /api/openapi.json lists them.'));
  app.use(headers, refuseForeigners);
  app.use(
    '/api/*',
    authorise(credentials, isPublic),
    hidePurchases,
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError: (c): Response => errorReply(c, 413, 'usage', 'A request may hold at most 8 MiB.'),
    }),
  );

  app.get('/signin', (c) => signIn(c, credentials));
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
