import type { Store } from './schema.ts';

/** Null when it was never set. Its reader knows its shape. */
export async function readSetting(store: Store, key: string): Promise<unknown> {
  const row = await store.selectFrom('settings').select('value').where('key', '=', key).executeTakeFirst();
  return row ? JSON.parse(row.value) : null;
}

export async function writeSetting(store: Store, key: string, data: unknown): Promise<void> {
  const value = JSON.stringify(data);
  await store
    .insertInto('settings')
    .values({ key, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}
