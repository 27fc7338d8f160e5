// What the page of power says of a recording.
import type { Power, Recording } from '../../../core/dashboard/power/schema.ts';
import { formatNumber, plural } from '../../../core/format.ts';
import { sum } from '../../../core/stats.ts';
import { formatDuration } from '../../run/telemetry/axis.ts';
import { type Choice, isGpu } from './choice.ts';

export const wattHours = (value: number): string =>
  value.toLocaleString(
    'en-US',
    value < 1000 ? { minimumSignificantDigits: 3, maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

export function runName({ run_id, run_name, started_at, name }: Recording): string {
  const when = started_at?.replace(/T(\d\d:\d\d).*/, ' $1 UTC');
  return [run_name ?? (run_id ? `Run ${run_id}` : name), when].filter(Boolean).join(' · ');
}

export function stretchText({ from, to, seconds }: Power): string {
  const whole = formatDuration(1000 * seconds);
  return from === 0 && to === seconds ? `All ${whole}` : `${from} s to ${to} s of ${whole}`;
}

export function verdictOf({ lines, all }: Choice): string {
  if (!all.some(({ traces }) => traces.power_w)) {
    return 'No power sensor was read in this run, so it has no energy figure. What was read is below, and the Machines page shows which sensors a machine has.';
  }
  const read = lines.filter(({ traces }) => traces.power_w?.summary);
  // A processor's package may hold its GPU, so the two are never added.
  const counted = read.some(isGpu) ? read.filter(isGpu) : read;
  const summaries = counted.flatMap(({ traces }) => traces.power_w?.summary ?? []);
  if (summaries.length === 0) return 'These devices have no power reading in this stretch.';
  const isOne = counted.length === 1;
  const who = isOne ? counted[0]?.name : plural(counted.length, 'GPU');
  const peak = `${formatNumber(Math.max(...summaries.map((one) => one.peak)))} W`;
  const spreads = summaries.flatMap(({ spread }) => (spread?.integral == null ? [] : [spread]));
  if (spreads.length < summaries.length) return `${who} peaked at ${peak}${isOne ? '' : ' on one of them'}.`;
  const [mean, energy] = [
    sum(spreads.map((one) => one.mean)),
    sum(spreads.map(({ integral }) => integral ?? 0)) / 3600,
  ];
  // A job often uses only some of its server's GPUs, and the file has them all.
  const idle = counted.filter(({ traces }) => traces.utilization_pct?.summary?.peak === 0).length;
  const among = idle > 0 && !isOne ? `, ${idle} of them idle,` : '';
  return `${who}${among} drew ${formatNumber(mean)} W${isOne ? '' : ' together'} on average, and used ${wattHours(energy)} Wh. ${isOne ? 'It' : 'The highest'} peaked at ${peak}.`;
}

export function notesOf({ every, spans, page }: Power, { all, lines, drawn, limits, assumed }: Choice): string[] {
  const traces = lines.flatMap((line) => drawn.flatMap((quantity) => line.traces[quantity] ?? []));
  const silent = lines.filter((line) => !line.traces.power_w && isGpu(line)).map(({ name }) => name);
  const hasPower = drawn.includes('power_w');
  return [
    hasPower && "Power is what each device's own sensor read, without the rest of the machine.",
    hasPower && silent.length > 0 && `No power was read of ${silent.join(', ')}.`,
    hasPower &&
      limits.length === 0 &&
      lines.some(isGpu) &&
      'There is no TDP line, since the GPU or its TDP is not known.',
    hasPower && assumed !== undefined && 'The TDP is of the GPU that you chose: the recording does not name one.',
    drawn.includes('memory_utilization_pct') && 'Memory activity is how busy the memory was, and not how full.',
    spans.length > 0 && 'Shaded stretches were measured. The rest is loading, warming up and waiting.',
    page !== null &&
      drawn.includes('memory_used_mib') &&
      "Memory in use is the system's for a processor, and for a GPU with unified memory.",
    page !== null && "Pitwall's own runs do not record clocks.",
    traces.some(({ lines: parts }) => parts.length > 1) && 'A line breaks where nothing was read.',
    traces.some(({ is_thinned }) => is_thinned) &&
      'The lines are thinned to their highs and lows, and zooming brings back every sample. The table is of them all.',
    every > 1 && `The import of this long file kept one sample in ${every}, so a brief peak may be missing.`,
    lines.length < all.length && `${lines.length} of ${all.length} devices are shown.`,
  ].filter((note) => note !== false);
}
