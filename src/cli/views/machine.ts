// A machine's hardware, and what its owner has said of it.
import type { Ownership } from '../../core/doctor.ts';
import { formatBytes, formatCount, plural } from '../../core/format.ts';
import type { Gpu, Machine } from '../../core/machine.ts';
import { electricityInWords, hardwareUsdPerHour, purchaseInWords } from '../../core/registry/own-cost.ts';
import { oneLine } from '../../core/text.ts';
import { paint } from '../terminal.ts';
import { rowsOf } from '../wrap.ts';

const LABEL_WIDTH = 10;

/** A report is often pasted into a message, so it is broken into lines even when it is piped. */
export const reportWidth = (): number => Math.max(40, Math.min(process.stdout.columns || 80, 100));

type Fact = string | false | null | undefined | 0;

const joined = (...facts: Fact[]): string => facts.filter(Boolean).join(', ');

/** Lines of text beside a label. */
export function labelled(label: string, ...lines: Fact[]): string[] {
  return lines
    .flatMap((line) => (line ? rowsOf(oneLine(line, 2000), reportWidth() - LABEL_WIDTH - 2) : []))
    .map((row, index) => `  ${paint('dim', (index === 0 ? label : '').padEnd(LABEL_WIDTH))}${row}`);
}

const bandwidth = (gbS: number | null): Fact => gbS && `${formatCount(gbS)} GB/s`;

function gpuLines(gpu: Gpu, index: number): string[] {
  const { memory_bytes, working_set_bytes, compute_capability: capability } = gpu;
  const memory = memory_bytes ? formatBytes(memory_bytes) : 'memory unknown';
  return labelled(
    `GPU ${index}`,
    `${gpu.name}${gpu.hardware ? ` (${gpu.hardware})` : ''}`,
    joined(
      gpu.unified ? `${memory}, shared with the system` : memory,
      working_set_bytes && `${formatBytes(working_set_bytes)} of it for a program`,
      bandwidth(gpu.bandwidth_gb_s),
    ),
    joined(
      gpu.cores && plural(gpu.cores, 'core'),
      capability && (capability.startsWith('gfx') ? capability : `compute capability ${capability}`),
      gpu.driver && `driver ${gpu.driver}`,
      !gpu.usable && 'not usable',
      gpu.hidden && 'left out by CUDA_VISIBLE_DEVICES',
    ),
    gpu.mig.length > 0 && `MIG: ${gpu.mig.map(({ profile }) => profile).join(', ')}`,
  );
}

export function machineLines(machine: Machine): string[] {
  const { host, gpus, overridden } = machine;
  const limited = (field: 'cores' | 'memory_bytes', format: (value: number) => string): string =>
    host && host[field] > machine[field] && !overridden.includes(field) ? ` of the host's ${format(host[field])}` : '';
  return [
    `${paint('bold', oneLine(machine.name))}  ${oneLine(`${machine.os}, ${machine.arch}`)}`,
    ...labelled('CPU', joined(machine.cpu, plural(machine.cores, 'thread') + limited('cores', formatCount))),
    ...labelled(
      'Memory',
      joined(
        formatBytes(machine.memory_bytes) + limited('memory_bytes', formatBytes),
        bandwidth(machine.bandwidth_gb_s),
      ),
    ),
    ...(gpus?.length ? gpus.flatMap(gpuLines) : labelled('GPU', gpus ? 'None' : 'None found, though there may be one')),
    ...labelled('You set', overridden.join(', ')),
  ];
}

export function costLines(ownership: Ownership | null): string[] {
  if (!ownership) return [];
  const hourly = hardwareUsdPerHour(ownership).toLocaleString('en-US', { maximumSignificantDigits: 3 });
  return labelled(
    'Cost',
    `${purchaseInWords(ownership)}: $${hourly} for each hour of that.`,
    electricityInWords(ownership, ownership.power_w === null ? 'metered' : 'stated'),
    ownership.power_w === null && 'It is left out where nothing was metered.',
  );
}
