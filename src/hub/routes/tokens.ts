import { createRoute, z } from '@hono/zod-openapi';
import { tokenCreatedSchema, tokenRequestSchema, tokenViewSchema } from '../../core/fleet/token.ts';
import { issueToken, listTokens, withdrawToken } from '../../services/tokens.ts';
import { type App, failure, json, type Services } from './shared.ts';

const tokens = z.array(tokenViewSchema);

export function tokenRoutes(app: App, { store, reach }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/tokens',
      summary: 'Tokens, without their secrets',
      responses: { 200: json(z.object({ tokens }), 'Oldest first'), ...failure },
    }),
    async (c) => c.json({ tokens: await listTokens(store) }, 200),
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/tokens',
      summary: 'Create a token',
      request: { body: { ...json(tokenRequestSchema, 'What it may do, and for how long'), required: true } },
      responses: { 201: json(tokenCreatedSchema, 'Its secret is never shown again'), ...failure },
    }),
    async (c) => c.json(await issueToken(store, c.req.valid('json'), reach().pin), 201),
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/tokens/{id}',
      summary: 'Revoke a token, and the credentials that it was exchanged for',
      request: { params: z.object({ id: z.string() }) },
      responses: { 200: json(z.object({ revoked: tokens }), 'Their connections end within a second'), ...failure },
    }),
    async (c) => c.json({ revoked: await withdrawToken(store, c.req.valid('param').id) }, 200),
  );
}
