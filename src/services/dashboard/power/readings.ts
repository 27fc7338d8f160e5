// A recording's readings in one shape, whether a file held them or Pitwall took them.
import { z } from 'zod';
import { QUANTITY_KEYS, type Quantity } from '../../../core/dashboard/power/quantities.ts';
import type { Device, Power } from '../../../core/dashboard/power/schema.ts';
import type { Reading } from '../../../core/dashboard/power/trace.ts';
import { PitwallError } from '../../../core/errors.ts';
import { groupBy } from '../../../core/lists.ts';
import type { Machine } from '../../../core/machine.ts';
import { hardwareKeyOf } from '../../../core/registry/hardware.ts';
import type { Registry } from '../../../core/registry/registry.ts';
import type { Run } from '../../../core/run.ts';
import { type Channel, devicesOf } from '../../../core/telemetry/channels.ts';
import type { RunTelemetry, Span } from '../../../core/telemetry/timeline.ts';
import { isOnMachine } from '../../../core/telemetry/whose.ts';
import { parseArtifactName } from '../../../ingest/names/artifact.ts';
import type { MetricsFile } from '../../../store/dashboard/recordings.ts';

export interface Readings extends Omit<Power, 'id' | 'from' | 'to' | 'devices'> {
  devices: (Omit<Device, 'traces'> & { sensors: [Quantity, Reading[]][] })[];
}

const column = z.array(z.number().nullable()).optional();

/** An export may carry any JSON as an attachment. */
const fileSchema = z
  .object({ every: z.number().default(1), seconds: z.array(z.number()), gpu: z.array(z.int().min(0).max(1023)) })
  .extend(Object.fromEntries(QUANTITY_KEYS.map((key) => [key, column])) as Record<Quantity, typeof column>)
  .refine(({ seconds, gpu }) => seconds.length > 0 && seconds.length === gpu.length);

/** The runner in its job's name, or else the one GPU that all of its run's results name. */
function hardwareOf({ name, hardware }: MetricsFile, registry: Registry): string | null {
  const runner = parseArtifactName(`gpu_metrics_${name.split('/')[0]}`)?.runner?.text;
  const keys = new Set((runner ? [runner] : hardware).map((one) => registry.keyOf('gpu', one ?? '')));
  return keys.size === 1 ? ([...keys][0] ?? null) : null;
}

const toMillisecond = (seconds: number): number => Math.round(1000 * seconds) / 1000;

export function readingsOfFile(file: MetricsFile, registry: Registry): Readings {
  const { data } = fileSchema.safeParse(file.data);
  if (!data) throw new PitwallError('bad_file', "These GPU metrics are damaged. Import the job's own CSV file again.");
  // A clock that was set back leaves rows out of order.
  const rows = data.seconds.map((at, row) => ({ at, row })).sort((a, b) => a.at - b.at);
  const [start, end] = [rows[0]?.at ?? 0, rows.at(-1)?.at ?? 0];
  const hardware = hardwareOf(file, registry);
  const devices = [...groupBy(rows, ({ row }) => `${data.gpu[row]}`)]
    .sort(([a], [b]) => Number(a) - Number(b))
    .map(([key, own]) => {
      const read = (quantity: Quantity): Reading[] =>
        own.map(({ at, row }) => ({ at: toMillisecond(at - start), value: data[quantity]?.[row] ?? null }));
      const sensors = QUANTITY_KEYS.filter((one) => data[one]).map((one): [Quantity, Reading[]] => [one, read(one)]);
      return { key, name: `GPU ${key}`, hardware, sensors };
    });
  const { url, credit } = file.source;
  const seconds = toMillisecond(end - start);
  return { seconds, every: data.every, devices, spans: [], page: null, url, credits: credit ? [credit] : [] };
}

const OF_CHANNEL: Record<Channel['quantity'], [Quantity, divisor: number]> = {
  power: ['power_w', 1],
  temp: ['temperature_c', 1],
  util: ['utilization_pct', 1],
  memory: ['memory_used_mib', 2 ** 20],
};

export function readingsOfRun(
  run: Run,
  machine: Machine,
  { samples, spans }: RunTelemetry,
  registry: Registry,
): Readings {
  const since = (at = 0): number => toMillisecond((at - (samples[0]?.at ?? 0)) / 1000);
  const devices = devicesOf(machine).map(({ gpu: place, name, channels }) => {
    const gpu = place === null ? undefined : machine.gpus?.[place];
    const sensors = channels.map(({ quantity, read }): [Quantity, Reading[]] => {
      const [key, divisor] = OF_CHANNEL[quantity];
      const readings = samples.map((sample) => {
        const value = read(sample);
        return { at: since(sample.at), value: value === null ? null : value / divisor, merged: sample.merged };
      });
      return [key, readings];
    });
    return {
      key: `${place ?? 'cpu'}`,
      name,
      hardware: gpu ? (gpu.hardware ?? hardwareKeyOf(gpu, registry)) : null,
      sensors,
    };
  });
  const { lanes, kind } = run.spec;
  const isMeasuredHere = (span: Span): boolean => span.phase === 'measuring' && isOnMachine(run, span, machine);
  return {
    seconds: since(samples.at(-1)?.at),
    every: 1,
    devices,
    spans: spans.filter(isMeasuredHere).map(({ lane, label, from, to }) => ({
      label: lanes.length > 1 ? `${label} · lane ${lane + 1}` : label,
      from: since(from),
      to: since(to),
    })),
    page: kind === 'plan' ? 'sweep' : kind,
    url: null,
    credits: [],
  };
}
