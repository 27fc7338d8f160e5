// What the page's forms do to the registry.
import { createRoute, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { FormError, withEntry, withPrices } from '../../core/registry/edit.ts';
import { KINDS } from '../../core/registry/entries.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { without } from '../../core/registry/remove.ts';
import { editRegistry } from '../../services/registry.ts';
import { type App, failure, json, type Services } from './shared.ts';

const named = z.strictObject({ kind: z.enum(KINDS), key: z.string().max(500) });
const fields = z.record(z.string(), z.unknown());
const is_new = z.boolean().default(false).describe('Refuses a key that is taken');

const entryBody = named.extend({
  entry: fields.describe('As it is to read. What ships stands where it is silent'),
  is_new,
});
const pricesBody = z.strictObject({
  set: z.string().max(500),
  prices: fields.describe("By GPU: `kw` and each tier. With none, the user's part of the set is removed"),
  is_new,
});

const responses = {
  200: json(z.object({ resolved: z.number(), lost: z.number() }), 'How many results gained a name, and lost one'),
  ...failure,
};

export function registryEditRoutes(app: App, { store }: Services): void {
  /** A refusal lists its `problems` by field. */
  async function edit(c: Context, change: (before: Registry) => Registry): Promise<never> {
    try {
      return c.json(await editRegistry(store, change), 200) as never;
    } catch (error) {
      if (!(error instanceof FormError)) throw error;
      const { code, message, problems } = error;
      return c.json({ error: { code, message, problems } }, 400) as never;
    }
  }

  app.openapi(
    createRoute({
      method: 'put',
      path: '/api/registry/entry',
      summary: "Add an entry, or replace the user's part of one",
      request: { body: { ...json(entryBody, 'The entry'), required: true } },
      responses,
    }),
    (c) => {
      const { is_new: isNew, ...entry } = c.req.valid('json');
      return edit(c, (before) => withEntry(before, { ...entry, isNew }));
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/registry/entry',
      summary: "Remove the user's entry, or reset one that ships",
      request: { query: named },
      responses,
    }),
    (c) => {
      const { kind, key } = c.req.valid('query');
      return edit(c, (before) => without(before, kind, key));
    },
  );

  app.openapi(
    createRoute({
      method: 'put',
      path: '/api/registry/prices',
      summary: "Add a price set, or replace the user's part of one",
      request: { body: { ...json(pricesBody, 'The set'), required: true } },
      responses,
    }),
    (c) => {
      const { is_new: isNew, ...set } = c.req.valid('json');
      return edit(c, (before) => withPrices(before, { ...set, isNew }));
    },
  );
}
