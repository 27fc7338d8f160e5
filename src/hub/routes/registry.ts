import { createRoute, z } from '@hono/zod-openapi';
import { ownershipSchema } from '../../core/doctor.ts';
import { KINDS } from '../../core/registry/entries.ts';
import { applyEntries } from '../../services/registry.ts';
import { loadRegistry } from '../../store/registry.ts';
import { type App, failure, json, type Services } from './shared.ts';

const path = '/api/registry';
const named = z.object({ kind: z.enum(KINDS), key: z.string() });
const fields = z.record(z.string(), z.unknown());
const change = named.extend({ entry: fields.describe('As in `pitwall registry export`') });

const appliedSchema = z.object({
  entries: z.array(change.extend({ action: z.enum(['added', 'changed', 'unchanged']), changed: fields })),
  removed: z.array(named),
  resolved: z.number().describe('How many stored results now have a name that was unknown'),
});

export function registryRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path,
      summary: "The user's entries, which lie over those that ship",
      responses: {
        200: json(
          z.object({ entries: z.array(change), owned: z.record(z.string(), ownershipSchema) }),
          '`owned` is what each machine cost, and is empty for a reader',
        ),
        ...failure,
      },
    }),
    async (c) => {
      const { own, owned } = await loadRegistry(store);
      const entries = KINDS.flatMap((kind) => [...own[kind]].map(([key, entry]) => ({ kind, key, entry })));
      return c.json({ entries, owned: Object.fromEntries(c.get('role') === 'admin' ? owned : []) }, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path,
      summary: 'Add entries, or add to them: all, or none',
      request: {
        body: {
          ...json(z.strictObject({ entries: z.array(change), dry_run: z.boolean().default(false) }), 'The changes'),
          required: true,
        },
      },
      responses: { 200: json(appliedSchema, 'Each entry as it now reads'), ...failure },
    }),
    async (c) => {
      const { entries, dry_run: dryRun } = c.req.valid('json');
      return c.json(await applyEntries(store, entries, { dryRun }), 200);
    },
  );
}
