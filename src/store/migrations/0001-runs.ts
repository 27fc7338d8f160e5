import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('runs')
    .addColumn('id', 'text', key)
    .addColumn('kind', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('error', 'text')
    .addColumn('label', 'text')
    .addColumn('started_at', 'text', required)
    .addColumn('ended_at', 'text')
    .addColumn('spec', 'text', required)
    .addColumn('method', 'text', required)
    .addColumn('machine_id', 'text', required)
    .addColumn('machine', 'text', required)
    .addColumn('pitwall_version', 'text', required)
    .addColumn('owner', 'text', required)
    .addColumn('heartbeat_at', 'text', required)
    .execute();
  await schema.createIndex('runs_by_start').on('runs').columns(['started_at', 'id']).execute();
  await schema.createIndex('runs_by_status').on('runs').column('status').execute();

  await schema
    .createTable('configs')
    .addColumn('id', 'text', key)
    .addColumn('model_raw', 'text', required)
    .addColumn('hardware_raw', 'text')
    .addColumn('framework_raw', 'text')
    .addColumn('precision_raw', 'text')
    .addColumn('spec_method', 'text')
    .addColumn('disagg', 'integer')
    .execute();

  await schema
    .createTable('results')
    .addColumn('id', 'text', key)
    .addColumn('run_id', 'text', (column) => column.notNull().references('runs.id').onDelete('cascade'))
    .addColumn('config_id', 'text', (column) => column.notNull().references('configs.id'))
    .addColumn('kind', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('error', 'text')
    .addColumn('date', 'text', required)
    .addColumn('label', 'text')
    .addColumn('lane', 'integer', required)
    .addColumn('method', 'text', required)
    .addColumn('machine', 'text')
    .addColumn('machine_id', 'text')
    .addColumn('model_digest', 'text')
    .addColumn('gpus', 'integer')
    .addColumn('isl', 'integer')
    .addColumn('osl', 'integer')
    .addColumn('concurrency', 'integer')
    .addColumn('engine', 'text', required)
    .addColumn('flags', 'text', required)
    .addColumn('metrics', 'text', required)
    .execute();
  await schema.createIndex('results_by_run').on('results').column('run_id').execute();
  await schema.createIndex('results_by_date').on('results').columns(['date', 'id']).execute();
  await schema.createIndex('results_by_config').on('results').columns(['config_id', 'date', 'id']).execute();

  await schema
    .createTable('requests')
    .addColumn('result_id', 'text', (column) => column.notNull().references('results.id').onDelete('cascade'))
    .addColumn('position', 'integer', required)
    .addColumn('record', 'text', required)
    .addPrimaryKeyConstraint('requests_key', ['result_id', 'position'])
    .execute();
}
