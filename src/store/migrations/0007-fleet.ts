import type { Kysely } from 'kysely';

export async function up(store: Kysely<unknown>): Promise<void> {
  await store.schema
    .createTable('members')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('name_key', 'text', (column) => column.unique())
    .addColumn('settings', 'text', (column) => column.notNull())
    .addColumn('seen', 'text', (column) => column.notNull())
    .addColumn('created_at', 'text', (column) => column.notNull())
    .execute();

  await store.schema
    .createTable('tokens')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .addColumn('role', 'text', (column) => column.notNull())
    .addColumn('label', 'text')
    .addColumn('member_id', 'text')
    .addColumn('parent_id', 'text')
    .addColumn('single_use', 'integer', (column) => column.notNull())
    .addColumn('created_at', 'text', (column) => column.notNull())
    .addColumn('expires_at', 'text')
    .addColumn('used_at', 'text')
    .addColumn('revoked_at', 'text')
    .execute();

  await store.schema
    .createTable('settings')
    .addColumn('key', 'text', (column) => column.primaryKey())
    .addColumn('value', 'text', (column) => column.notNull())
    .execute();

  await store.schema
    .createTable('assignments')
    .addColumn('run_id', 'text', (column) => column.notNull().references('runs.id').onDelete('cascade'))
    .addColumn('member_id', 'text', (column) => column.notNull())
    .addColumn('lanes', 'text', (column) => column.notNull())
    .addColumn('state', 'text', (column) => column.notNull())
    .addColumn('cancelled', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('assignments_key', ['run_id', 'member_id'])
    .execute();

  await store.schema
    .alterTable('runs')
    .addColumn('machines', 'text', (column) => column.notNull().defaultTo('[]'))
    .execute();
  await store.schema.alterTable('runs').addColumn('fits', 'text').execute();
}
