// An imported run's GPU telemetry, a row for each sample.
import { z } from 'zod';
import type { Store } from '../../store/schema.ts';
import { attachmentData, attachmentHeads } from '../../store/v1/rows.ts';
import type { GpuMetrics } from './schema.ts';

/** In one reply, which is then some 40 MB. A nightly run has hundreds of jobs. */
const MOST_SAMPLES = 300_000;

/** InferenceX's name for each of the stored columns. */
const READINGS = {
  power: 'power_w',
  temperature: 'temperature_c',
  smClock: 'clock_mhz',
  memClock: 'memory_clock_mhz',
  gpuUtil: 'utilization_pct',
  memUtil: 'memory_utilization_pct',
  memTemp: 'memory_temperature_c',
};

const columnsSchema = z.looseObject({
  started_at: z.iso.datetime(),
  seconds: z.array(z.number().min(-1e11).max(1e11)),
  gpu: z.array(z.number()),
});

type Samples = GpuMetrics['artifacts'][number]['data'];

/** Past `most` it keeps every nth sample of each GPU, so that the whole time stays covered. */
function samplesOf(columns: z.infer<typeof columnsSchema>, most: number): Samples {
  const [start, every] = [Date.parse(columns.started_at), Math.ceil(columns.seconds.length / most)];
  const turns = new Map<number, number>();
  return columns.seconds.flatMap((seconds, at) => {
    const index = columns.gpu[at];
    if (index === undefined) return [];
    const turn = turns.get(index) ?? 0;
    turns.set(index, turn + 1);
    if (turn % every !== 0) return [];
    const sample: Samples[number] = { timestamp: new Date(start + Math.round(seconds * 1000)).toISOString(), index };
    for (const [name, column] of Object.entries(READINGS)) {
      const reading = (columns[column] as unknown[] | undefined)?.[at];
      if (typeof reading === 'number') sample[name] = reading;
    }
    return [sample];
  });
}

export async function readGpuArtifacts(
  store: Store,
  runId: string,
  most = MOST_SAMPLES,
): Promise<GpuMetrics['artifacts']> {
  const heads = await attachmentHeads(store, 'gpu_metrics', runId);
  const artifacts: GpuMetrics['artifacts'] = [];
  for (const head of heads) {
    const columns = columnsSchema.safeParse(await attachmentData(store, head)).data;
    const name = `gpu_metrics_${head.name.replace(/\/gpu_metrics\.csv$/i, '')}`;
    if (columns) artifacts.push({ name, data: samplesOf(columns, most / heads.length) });
  }
  return artifacts;
}
