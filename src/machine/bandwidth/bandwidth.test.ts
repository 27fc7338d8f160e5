import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { MACHINE } from '../../../test/support/jobs.ts';
import { gpuOf } from '../../core/machine.ts';
import { thisSystem } from '../system.ts';
import { sharedBandwidth, systemBandwidth } from './bandwidth.ts';
import { cacheBytes, planProbe, probeMemory } from './probe.ts';

vi.mock('./probe.ts', { spy: true });

const MIB = 2 ** 20;
const DAY_MS = 86_400_000;

describe('the kept figure', () => {
  let home = '';
  beforeEach(() => {
    home = mkdtempSync(join(tmpdir(), 'pitwall-bandwidth-'));
    vi.stubEnv('PITWALL_HOME', home);
    vi.useFakeTimers({ toFake: ['Date'] });
  });
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    vi.mocked(probeMemory).mockReset();
    rmSync(home, { recursive: true });
  });

  function probedAfter(ms: number, gb_s: number, quiet: boolean) {
    vi.advanceTimersByTime(ms);
    vi.mocked(probeMemory).mockResolvedValue({ gb_s, quiet });
    return systemBandwidth(MACHINE, true);
  }

  it('is the best seen, is soon retaken after a busy probe, and does not last for good', async () => {
    expect(await probedAfter(0, 20, false)).toEqual({ gb_s: 20, source: 'probe', quiet: false });
    expect(await probedAfter(1000, 99, true)).toMatchObject({ gb_s: 20 });
    expect(await probedAfter(60_000, 50, true)).toMatchObject({ gb_s: 50, quiet: true });
    expect(await probedAfter(60_000, 99, true)).toMatchObject({ gb_s: 50 });
    expect(await probedAfter(DAY_MS, 45, true)).toMatchObject({ gb_s: 50 });
    expect(await probedAfter(40 * DAY_MS, 10, false)).toMatchObject({ gb_s: 50 });
    expect(await probedAfter(DAY_MS, 30, true)).toMatchObject({ gb_s: 30 });
  });

  it("is one machine's, gives way to the user's, and is not taken unasked", async () => {
    await probedAfter(0, 50, true);
    expect(await systemBandwidth(MACHINE, false)).toMatchObject({ gb_s: 50 });
    expect(await systemBandwidth({ ...MACHINE, id: 'other' }, false)).toBeNull();
    expect(await systemBandwidth({ ...MACHINE, bandwidth_gb_s: 90 }, true)).toMatchObject({ gb_s: 90, source: 'user' });
    expect(probeMemory).toHaveBeenCalledTimes(1);
  });

  it('is measured again when its file is damaged', async () => {
    await probedAfter(0, 50, true);
    for (const name of readdirSync(join(home, 'bandwidth'))) writeFileSync(join(home, 'bandwidth', name), '{"gb_s":');
    expect(await probedAfter(0, 40, true)).toMatchObject({ gb_s: 40 });
  });

  it.each([
    ['amd', true, 50],
    ['amd', false, undefined],
    ['apple', true, undefined],
    ['nvidia', true, undefined],
  ] as const)('stands for a GPU of %s with unified %s as %s', async (vendor, unified, gb_s) => {
    await probedAfter(0, 50, true);
    expect((await sharedBandwidth(MACHINE, gpuOf({ name: 'GPU', vendor, unified }), true))?.gb_s).toBe(gb_s);
  });
});

describe('the probe', () => {
  it.each([
    [2, 32, 16_000, 256],
    [16, 128, 16_000, 512],
    [64, 768, 500_000, 2048],
    [2, 32, 600, 168],
    [2, 32, 200, undefined],
  ])('on %d threads with %d MiB of cache and %d free reads %s', (threads, cache, available, mib) => {
    expect(planProbe(threads, cache * MIB, available * MIB)?.bytes).toBe(mib && mib * MIB);
  });

  it('counts each cache once, and only as many as its threads can be on', () => {
    const read = (path: string) => (path.endsWith('size') ? '32768K' : `${Number(/cpu(\d)/.exec(path)?.[1]) >> 1}`);
    const system = { ...thisSystem, list: () => ['cpu0', 'cpu1', 'cpu2', 'cpu3', 'cpu4', 'cpu5', 'cpufreq'], read };
    expect([cacheBytes(6, system), cacheBytes(2, system)]).toEqual([96 * MIB, 64 * MIB]);
  });

  it('gives nothing when it is cancelled', async () => {
    expect(await probeMemory(AbortSignal.abort())).toBeNull();
  });
});
