import { chunksOf } from '../core/lists.ts';
import { thinned } from '../core/telemetry/thin.ts';
import type { KeptSample, RunTelemetry, Span } from '../core/telemetry/timeline.ts';
import type { Store, TelemetryTable } from './schema.ts';

/** A run with more samples than this is thinned to half as many, so a day takes no more room than two hours. */
export const MOST_SAMPLES = 8192;

/** A fleet's machines share this many, so that a run's can still be read at once. */
const MOST_IN_FLEET = 4 * MOST_SAMPLES;

/** Far more than a lane has, with its load and two for each point. */
export const MOST_SPANS = 512;

async function read<T>(
  store: Store,
  runId: string,
  kind: TelemetryTable['kind'],
  from = -1e16,
  to = 1e16,
  machine?: number,
): Promise<T[]> {
  const rows = await store
    .selectFrom('telemetry')
    .select('data')
    .where('run_id', '=', runId)
    .where('kind', '=', kind)
    .where('at', '>=', from)
    .where('at', '<=', to)
    .$if(machine !== undefined, (query) => query.where('lane', '=', machine as number))
    .orderBy('at')
    .orderBy('lane')
    .execute();
  return rows.map(({ data }) => JSON.parse(data));
}

/** Earliest first. `machine`, a place among a fleet's, narrows the samples. */
export async function telemetryOf(
  store: Store,
  runId: string,
  from?: number,
  to?: number,
  machine?: number,
): Promise<RunTelemetry> {
  const spans = await read<Span>(store, runId, 'span', undefined, to);
  return {
    samples: await read<KeptSample>(store, runId, 'sample', from, to, machine),
    spans: spans.filter((span) => from === undefined || span.to >= from),
  };
}

async function write(store: Store, run_id: string, { samples, spans }: RunTelemetry): Promise<void> {
  const rows = [
    ...samples.map((one) => ({
      kind: 'sample' as const,
      at: one.at,
      lane: one.machine ?? 0,
      data: JSON.stringify(one),
    })),
    ...spans.map((span) => ({ kind: 'span' as const, at: span.from, lane: span.lane, data: JSON.stringify(span) })),
  ];
  // PostgreSQL refuses to change one row twice in a statement.
  const latest = new Map(rows.map((row) => [`${row.kind} ${row.at} ${row.lane}`, { run_id, ...row }]));
  for (const some of chunksOf([...latest.values()])) {
    await store
      .insertInto('telemetry')
      .values(some)
      .onConflict((conflict) =>
        conflict.columns(['run_id', 'kind', 'at', 'lane']).doUpdateSet((eb) => ({ data: eb.ref('excluded.data') })),
      )
      .execute();
  }
}

function countsOf(
  store: Store,
  runId: string,
  kind: TelemetryTable['kind'],
): Promise<{ lane: number; count: number }[]> {
  return store
    .selectFrom('telemetry')
    .select((eb) => ['lane', eb.fn.countAll<number>().as('count')])
    .where('run_id', '=', runId)
    .where('kind', '=', kind)
    .groupBy('lane')
    .execute();
}

/** A span takes the place of the one that began when it did. Call it inside a transaction. */
export async function addTelemetry(store: Store, runId: string, telemetry: RunTelemetry): Promise<void> {
  await write(store, runId, telemetry);
  const machines = await countsOf(store, runId, 'sample');
  const most = Math.min(MOST_SAMPLES, MOST_IN_FLEET / machines.length);
  for (const { lane } of machines.filter(({ count }) => Number(count) > most)) {
    const rows = await store
      .deleteFrom('telemetry')
      .where((eb) => eb.and({ run_id: runId, kind: 'sample', lane }))
      .returning('data')
      .execute();
    const samples = rows.map(({ data }): KeptSample => JSON.parse(data)).sort((a, b) => a.at - b.at);
    await write(store, runId, { samples: thinned(samples, most / 2), spans: [] });
  }
}

/** A span is told live as it grows and again with its result, and either may be stored first. */
async function withoutStale(store: Store, runId: string, spans: readonly Span[]): Promise<Span[]> {
  if (spans.length === 0) return [];
  const starts = spans.map(({ from }) => from);
  const stored = await read<Span>(store, runId, 'span', Math.min(...starts), Math.max(...starts));
  const byStart = new Map(stored.map((span) => [`${span.lane} ${span.from}`, span]));
  return spans.filter((span) => {
    const known = byStart.get(`${span.lane} ${span.from}`);
    return !known || (known.result_id === null && known.to <= span.to);
  });
}

/**
 * For what agents send, which may repeat what they sent before: a machine's samples take the place of those from the
 * same time, a span never goes back, and a lane that has too many spans gets no more. Call it inside a transaction.
 */
export async function replaceTelemetry(store: Store, runId: string, { samples, spans }: RunTelemetry): Promise<void> {
  for (const lane of new Set(samples.map(({ machine = 0 }) => machine))) {
    const times = samples.filter(({ machine = 0 }) => machine === lane).map(({ at }) => at);
    await store
      .deleteFrom('telemetry')
      .where((eb) => eb.and({ run_id: runId, kind: 'sample', lane }))
      .where((eb) => eb.between('at', Math.min(...times), Math.max(...times)))
      .execute();
  }
  const full = (await countsOf(store, runId, 'span')).filter(({ count }) => Number(count) >= MOST_SPANS);
  await addTelemetry(store, runId, {
    samples,
    spans: (await withoutStale(store, runId, spans)).filter((span) => !full.some(({ lane }) => lane === span.lane)),
  });
}
