// The bandwidth of this machine's system memory: the user's figure, or the best that a probe has seen.

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { Gpu, Machine } from '../../core/machine.ts';
import { homePath } from '../home.ts';
import { readJsonFile, writeJsonFile } from '../json-file.ts';
import { usableCores } from '../limits.ts';
import { type Probe, probeMemory } from './probe.ts';

export interface Bandwidth {
  gb_s: number;
  source: 'probe' | 'user';
  /** False when every probe so far shared the cores, so that the figure may be low. */
  quiet: boolean;
}

const keptSchema = z.object({
  gb_s: z.number().positive(),
  quiet: z.boolean(),
  best_at: z.number(),
  probed_at: z.number(),
});

type Kept = z.infer<typeof keptSchema>;

const DAY_MS = 86_400_000;
const AGAIN_MS = { busy: 30_000, quiet: DAY_MS };
/** Memory can be slowed for good, by a firmware setting or a virtual machine's move. */
const BEST_LASTS_MS = 30 * DAY_MS;

function isDue(kept: Kept | null, now: number): boolean {
  return kept === null || Math.abs(now - kept.probed_at) >= AGAIN_MS[kept.quiet ? 'quiet' : 'busy'];
}

/** Other work can only lower a probe, so the best one stands. */
function withProbe(kept: Kept | null, probe: Probe, now: number): Kept {
  const fresh = { ...probe, best_at: now, probed_at: now };
  if (kept === null || (probe.quiet && now - kept.best_at > BEST_LASTS_MS)) return fresh;
  return { ...(probe.gb_s >= kept.gb_s ? fresh : kept), quiet: kept.quiet || probe.quiet, probed_at: now };
}

/** A data folder may be shared by machines, and one machine may be given more cores or memory. */
function pathOf({ id, cpu, memory_bytes }: Machine): string {
  const key = JSON.stringify([id, cpu, usableCores(), Math.round(memory_bytes / 2 ** 30)]);
  return join(homePath(), 'bandwidth', `${createHash('sha256').update(key).digest('hex').slice(0, 16)}.json`);
}

function keep(path: string, kept: Kept): void {
  try {
    writeJsonFile(path, kept);
  } catch {
    // It will be measured again next time.
  }
}

async function refresh(path: string, kept: Kept | null, signal?: AbortSignal): Promise<Kept | null> {
  const probe = await probeMemory(signal);
  if (probe === null) return kept;
  const updated = withProbe(readJsonFile(path, keptSchema) ?? kept, probe, Date.now());
  keep(path, updated);
  return updated;
}

/** Two probes at once would each see half. */
let probing: Promise<Kept | null> | null = null;

/** `machine` is this one. Without `mayProbe`, only what is known already. */
export async function systemBandwidth(
  machine: Machine,
  mayProbe: boolean,
  signal?: AbortSignal,
): Promise<Bandwidth | null> {
  if (machine.bandwidth_gb_s !== null) return { gb_s: machine.bandwidth_gb_s, source: 'user', quiet: true };
  const path = pathOf(machine);
  let kept = readJsonFile(path, keptSchema);
  if (mayProbe && isDue(kept, Date.now())) {
    probing ??= refresh(path, kept, signal).finally(() => {
      probing = null;
    });
    kept = await probing;
  }
  return kept && { gb_s: kept.gb_s, source: 'probe', quiet: kept.quiet };
}

/**
 * For a GPU with no figure of its own. A processor's graphics read memory about as fast as its cores do. Apple's and
 * NVIDIA's unified chips give the GPU up to several times as much, so a probe says nothing of those.
 */
export function goesBySystemMemory(machine: Machine, { unified, vendor }: Gpu): boolean {
  return unified === true && (machine.bandwidth_gb_s !== null || vendor === 'amd' || vendor === 'intel');
}

export async function sharedBandwidth(
  machine: Machine,
  gpu: Gpu,
  mayProbe: boolean,
  signal?: AbortSignal,
): Promise<Bandwidth | null> {
  return goesBySystemMemory(machine, gpu) ? systemBandwidth(machine, mayProbe, signal) : null;
}
