// What the user has said of a machine that has yet to connect, in words.
import { formatBytes, formatCount, plural } from '../format.ts';
import type { Declared } from './member.ts';

type Fact = string | false | null | undefined | 0;

const speed = (gbS: number | undefined): Fact => gbS && `${formatCount(gbS)} GB/s`;

/** Its GPU, then the rest. Empty when nothing was said. */
export function describeDeclared(declared: Declared | null): string[] {
  if (!declared) return [];
  const { gpu, fields } = declared;
  const ofGpu: Fact[] = [
    gpu.name ?? gpu.hardware ?? (Object.keys(gpu).length > 0 && 'A GPU'),
    gpu.memory_bytes && formatBytes(gpu.memory_bytes),
    gpu.unified !== undefined && (gpu.unified ? 'unified' : 'discrete'),
    speed(gpu.bandwidth_gb_s),
  ];
  const ofSystem: Fact[] = [
    fields.cpu,
    fields.cores && plural(fields.cores, 'thread'),
    fields.memory_bytes && `${formatBytes(fields.memory_bytes)} of RAM`,
    speed(fields.bandwidth_gb_s),
  ];
  return [ofGpu, ofSystem].map((facts) => facts.filter(Boolean).join(', ')).filter(Boolean);
}
