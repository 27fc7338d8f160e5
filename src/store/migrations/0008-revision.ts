import { type Kysely, sql } from 'kysely';

/** With the columns whose change counts, where that is not all: a run's heartbeat and a member's presence do not. */
const WATCHED: Record<string, string | null> = {
  attachments: null,
  baselines: null,
  configs: null,
  imports: null,
  machines: null,
  members: 'id name name_key settings created_at',
  registry: null,
  requests: null,
  results: null,
  runs: 'id kind status error label started_at ended_at spec method machine_id machine machines fits pitwall_version origin owner',
  settings: null,
  sources: null,
};

/** What a result is read from. */
const OF_RESULTS = ['configs', 'results', 'sources'];

export async function up(store: Kysely<unknown>): Promise<void> {
  await store.schema
    .createIndex('results_by_slice')
    .on('results')
    .columns(['config_id', 'kind', 'status', 'isl', 'osl', 'method', 'date', 'run_id'])
    .execute();
  await store.schema.createIndex('attachments_by_kind').on('attachments').columns(['kind', 'date']).execute();

  await store.schema
    .createTable('revision')
    .addColumn('value', 'bigint', (column) => column.notNull())
    .addColumn('edits', 'bigint', (column) => column.notNull())
    .execute();
  await sql`insert into revision values (random(), random())`.execute(store);

  // PostgreSQL would have one trigger for each statement, where SQLite has only those for each row.
  for (const [table, columns] of Object.entries(WATCHED)) {
    const update = columns ? sql`update of ${sql.join(columns.split(' ').map(sql.ref))}` : sql`update`;
    for (const [name, event] of Object.entries({ insert: sql`insert`, update, delete: sql`delete` })) {
      // With a trigger SQLite copies each batch before inserting it, which slows an import by a tenth. See revision.ts.
      if (table === 'results' && name === 'insert') continue;
      const edits = OF_RESULTS.includes(table) && name !== 'insert' ? sql`random()` : sql`edits`;
      await sql`create trigger ${sql.id(`revise_${table}_${name}`)} after ${event} on ${sql.table(table)}
        begin update revision set value = random(), edits = ${edits}; end`.execute(store);
    }
  }
}
