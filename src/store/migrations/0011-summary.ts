import { type ColumnDefinitionBuilder, type CreateTableBuilder, type Kysely, type RawBuilder, sql } from 'kysely';
import { kindOf } from '../kind.ts';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

const PART = ['config_id', 'kind', 'status', 'isl', 'osl', 'method'];

function counted(table: CreateTableBuilder<string>): CreateTableBuilder<string, string> {
  return table
    .addColumn('config_id', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('isl', 'integer')
    .addColumn('osl', 'integer')
    .addColumn('method', 'text', required)
    .addColumn('results', 'integer', required)
    .addColumn('own', 'integer', required)
    .addColumn('gpus', 'integer', required)
    .addColumn('date', 'text', required);
}

/** The summary starts empty, with every day unsettled. See store/summary/. */
export async function up(store: Kysely<unknown>): Promise<void> {
  const { schema } = store;
  await counted(schema.createTable('pitwall_tallies')).execute();
  await counted(schema.createTable('pitwall_days'))
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('run_id', 'text', required)
    .addColumn('source_id', 'text')
    .addColumn('series_until', 'text', required)
    .addColumn('points_until', 'text', required)
    .addColumn('series', 'text', required)
    .addColumn('points', 'text', required)
    .execute();
  await schema
    .createIndex('pitwall_days_by_part')
    .on('pitwall_days')
    .columns([...PART, 'points_until', 'series_until', 'date', 'run_id', 'results', 'own', 'gpus'])
    .execute();
  await schema
    .createTable('pitwall_unsettled')
    .addColumn('config_id', 'text', required)
    .addColumn('date', 'text', required)
    .addPrimaryKeyConstraint('pitwall_unsettled_key', ['config_id', 'date'])
    .execute();
  await sql`create index results_by_machine on results (machine_id, machine)
    where machine_id is not null or machine is not null`.execute(store);
  await sql`insert into pitwall_unsettled select distinct config_id, date from results`.execute(store);
  await (kindOf(store) === 'postgres' ? watchPostgres(store) : watchSqlite(store));
}

/** Whether Pitwall measured a run is all that the summary takes from it. */
const IS_OTHER_RUN = sql`old.kind != new.kind or (old.origin = 'null') != (new.origin = 'null')`;

async function watchSqlite(store: Kysely<unknown>): Promise<void> {
  const mark = (rows: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`insert into pitwall_unsettled ${rows} on conflict do nothing;`;
  const [added, lost] = [mark(sql`values (new.config_id, new.date)`), mark(sql`values (old.config_id, old.date)`)];
  const ofRun = mark(sql`select distinct config_id, date from results where run_id = new.id`);
  for (const trigger of [
    sql`unsettle_insert after insert on results begin ${added} end`,
    sql`unsettle_update after update on results begin ${lost} ${added} end`,
    sql`unsettle_delete after delete on results begin ${lost} end`,
    sql`unsettle_run after update of kind, origin on runs when ${IS_OTHER_RUN} begin ${ofRun} end`,
  ]) {
    await sql`create trigger ${trigger}`.execute(store);
  }
}

/** Like the revision's, its triggers go by their table's schema, whatever a writer's search path. */
async function watchPostgres(store: Kysely<unknown>): Promise<void> {
  await sql`create function unsettle() returns trigger language plpgsql as $$ begin
    execute format('insert into %1$I.pitwall_unsettled ' || tg_argv[0] || ' on conflict do nothing', tg_table_schema)
      using case when tg_level = 'ROW' then to_jsonb(new) ->> 'id' end;
    return null;
  end $$`.execute(store);
  const mark = (from: string): RawBuilder<unknown> =>
    sql`execute function unsettle(${sql.lit(`select distinct config_id, date from ${from}`)})`;
  const triggers = [
    sql`unsettle_insert after insert on results referencing new table as changed ${mark('changed')}`,
    sql`unsettle_update_new after update on results referencing new table as changed ${mark('changed')}`,
    sql`unsettle_update_old after update on results referencing old table as changed ${mark('changed')}`,
    sql`unsettle_delete after delete on results referencing old table as changed ${mark('changed')}`,
    sql`unsettle_truncate after truncate on results ${mark('%1$I.pitwall_days')}`,
    sql`unsettle_run after update of kind, origin on runs for each row when (${IS_OTHER_RUN})
      ${mark('%1$I.results where run_id = $1')}`,
  ];
  await sql
    .join(
      triggers.map((rest) => sql`create trigger ${rest}`),
      sql`;`,
    )
    .execute(store);
}
