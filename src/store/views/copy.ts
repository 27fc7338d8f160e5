// Keeps the views' database in step with the store. Only a row that has changed is resolved and written again.
import { hash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { byAge } from '../../core/dashboard/editions.ts';
import { groupBy } from '../../core/lists.ts';
import { seriesOf } from '../../core/pareto.ts';
import { choosePrices, type PriceChoice } from '../../core/registry/cost.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Result } from '../../core/result.ts';
import { loadRegistry } from '../registry.ts';
import { type JoinedRow, selectResults } from '../result-rows.ts';
import { resultsOf } from '../results.ts';
import { addedSince, type Mark, markOf } from '../revision.ts';
import type { Store } from '../schema.ts';
import { type Config, configOf, outerName, rowOf } from './rows.ts';
import { CREATE, PUT_CONFIG, PUT_RESULT } from './schema.ts';

/** Few enough to be collected young. */
const BATCH = 64;

export type AskedPrices = Partial<Record<'prices' | 'tier', string>>;

interface Copied extends Pick<Result, 'id' | 'run_id' | 'date'> {
  /** Of its row in the store. */
  digest: string;
  /** The same for results that measured one point. Null for one that can be no point's latest. */
  point: string | null;
  /** What may tell two of those apart within one run. */
  setup: string;
}

interface Changed {
  row: JoinedRow;
  digest: string;
}

const digestOf = (text: string): string => hash('sha1', text, 'base64');

export class Copy {
  readonly path: string;
  readonly database: DatabaseSyncInstance;
  readonly #metrics = new Set<string>();
  #registry: Registry | undefined;
  #mark: Mark | undefined;
  #copied = new Map<string, Copied>();

  constructor(path: string) {
    this.path = path;
    this.database = new DatabaseSync(path);
    this.database.exec(CREATE);
  }

  /** Every one that a result has had, under its name in the views. */
  metricNames(): string[] {
    return [...this.#metrics].map(outerName).sort();
  }

  #writer(registry: Registry, prices: PriceChoice): (changed: Changed[]) => Copied[] {
    const [putConfig, putResult] = [this.database.prepare(PUT_CONFIG), this.database.prepare(PUT_RESULT)];
    const configs = new Map<string, Config>();
    const copy = (result: Result, { row, digest }: Changed): Copied => {
      const key = `${row.config_id} ${row.gpus} ${row.setup} ${row.machine} ${result.details.is_multinode}`;
      const config = configs.get(key) ?? configOf(result);
      if (!configs.has(key)) putConfig.run(config.id, ...config.values);
      configs.set(key, config);
      putResult.run(...rowOf(result, config));
      for (const name in result.metrics) this.#metrics.add(name);
      const { id, run_id, date, kind, status, concurrency, rate } = result;
      const isPoint = status === 'ok' && (kind === 'sweep' || kind === 'race');
      // By the names and not the id, since formats spell one deployment's roles out differently.
      const point = isPoint ? digestOf(`${seriesOf(result)} ${config.names} ${concurrency} ${rate}`) : null;
      return { id, run_id, date, digest, point, setup: row.setup };
    };
    return (changed): Copied[] => {
      const rows = changed.map(({ row }) => row);
      return resultsOf(rows, registry, prices).map((result, at) => copy(result, changed[at] as Changed));
    };
  }

  /** As in /api/v1: of each point its newest run's, once for each set-up, and of conflicting values the first. */
  async #markLatest(store: Store): Promise<void> {
    const older = byAge(await store.selectFrom('runs').select(['id', 'started_at']).execute());
    const points = groupBy(
      [...this.#copied.values()].filter(({ point }) => point !== null),
      ({ point }) => point as string,
    );
    const latest = [...points.values()].flatMap((all) => {
      const newest = all.sort((a, b) => older(a, b) || (a.id < b.id ? 1 : -1)).at(-1) as Copied;
      const ofRun = all.filter(({ run_id, date }) => run_id === newest.run_id && date === newest.date);
      return [...new Map(ofRun.map(({ setup, id }) => [setup, id])).values()];
    });
    this.database.exec('delete from latest_ids');
    const put = this.database.prepare('insert into latest_ids values (?)');
    for (const id of latest) put.run(id);
  }

  /** Nothing may read it meanwhile, and after a failure it is fit only to be closed. */
  async update(store: Store, asked: AskedPrices): Promise<Registry> {
    const registry = await loadRegistry(store);
    const write = this.#writer(registry, choosePrices(registry, asked));
    // A change of the registry may rename or price any of them.
    const isRenamed = registry !== this.#registry;
    const mark = await markOf(store);
    const since = !isRenamed && mark.edits === this.#mark?.edits ? this.#mark.last : null;
    const [before, now] =
      since === null ? [this.#copied, new Map<string, Copied>()] : [new Map<string, Copied>(), this.#copied];
    const rows = since === null ? selectResults(store) : selectResults(store).where(addedSince(store, since));
    const changed: Changed[] = [];
    const flush = async (): Promise<void> => {
      for (const one of write(changed.splice(0))) now.set(one.id, one);
      await breathe();
    };
    this.database.exec('begin');
    let read = 0;
    for await (const row of rows.stream()) {
      const [digest, known] = [digestOf(Object.values(row).join('\0')), before.get(row.id)];
      before.delete(row.id);
      if (!isRenamed && known?.digest === digest) now.set(row.id, known);
      else changed.push({ row, digest });
      if (++read % BATCH === 0) await flush();
    }
    await flush();
    const remove = this.database.prepare('delete from results where id = ?');
    for (const id of before.keys()) remove.run(id);
    this.database.exec('delete from configs where not exists (select 1 from results where config_id = configs.id)');
    [this.#copied, this.#registry, this.#mark] = [now, registry, mark];
    await this.#markLatest(store);
    this.database.exec('commit');
    return registry;
  }
}
