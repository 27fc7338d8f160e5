// Meters one point of a lane whose engine is on this machine.
import type { EngineSite } from '../../core/events.ts';
import type { RawResult } from '../../core/result.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import type { Sample } from '../../core/telemetry/samples.ts';
import type { Sampler } from '../../machine/telemetry/sampler.ts';
import { coresOf, residentOf, type Snapshot, takeSnapshot } from '../../machine/usage/snapshot.ts';
import { type ProcessRow, processTable, treeOf } from '../../machine/usage/table.ts';
import { busyMachine } from './busy.ts';
import { meteredFigures } from './figures.ts';
import { gpusUsed, gpuUsers } from './gpu-use.ts';
import { type Edge, Readings } from './readings.ts';
import { throttled } from './throttled.ts';

/** What a run is metered with. */
export interface Instruments {
  rig: Rig;
  sampler: Pick<Sampler, 'intervalMs' | 'subscribe' | 'packageJoules'>;
  /** Whether a page is open, whose drawing is Pitwall's own work. */
  isWatched?(): boolean;
  /** Milliseconds since 1970 by a clock that never jumps, in place of this machine's. */
  now?(): number;
}

export const timeOn = ({ now }: Instruments): number => now?.() ?? Date.now();

export class PointMeter {
  readonly #instruments: Instruments;
  readonly #site: EngineSite;
  readonly #readings: Readings;
  #before: Snapshot = { processes: [], cpu: null };
  #pids: number[];
  #wasWatched = false;

  constructor(instruments: Instruments, site: EngineSite) {
    this.#instruments = instruments;
    this.#site = site;
    this.#pids = site.pids;
    this.#readings = new Readings(instruments.rig.seats.length);
  }

  #edge(): Edge {
    this.#wasWatched ||= this.#instruments.isWatched?.() === true;
    return { joules: this.#instruments.sampler.packageJoules(), at: timeOn(this.#instruments) };
  }

  /** An engine may have started a runner since it was last looked at. */
  #weigh(processes: readonly ProcessRow[]): void {
    const tree = treeOf(this.#site.pids, processes);
    this.#pids = [...tree];
    for (const { pid, residentBytes } of processes.filter((row) => tree.has(row.pid))) {
      this.#readings.hold(pid, residentBytes ? { ownBytes: residentBytes, sharedBytes: 0 } : residentOf(pid));
    }
  }

  /**
   * The slow reading is outside the window and the counter inside, at both edges. So `wait`, for a common start, comes
   * between the two. Returns the edge's time.
   */
  async open(wait?: () => Promise<void>): Promise<number> {
    this.#before = await takeSnapshot();
    this.#weigh(this.#before.processes);
    if (wait) {
      const since = performance.now();
      await wait();
      this.#readings.waitedMs += performance.now() - since;
    }
    const edge = this.#edge();
    this.#readings.open(edge);
    return edge.at;
  }

  async close(): Promise<number> {
    const edge = this.#edge();
    this.#readings.close(edge);
    const after = await takeSnapshot();
    const { pids } = this.#site;
    const cores = pids[0] === undefined ? null : coresOf(pids[0]);
    this.#readings.cpu.add(this.#before, after, { engine: pids, pitwall: [process.pid], cores });
    this.#weigh(after.processes);
    return edge.at;
  }

  add(sample: Sample): void {
    if (!this.#readings.isOpen) return;
    this.#readings.add(sample);
    for (const pid of this.#pids) this.#readings.hold(pid, residentOf(pid));
  }

  /** The point's result, with what was metered and the doubts that it raises. */
  async finish(result: RawResult): Promise<RawResult> {
    const { rig, sampler } = this.#instruments;
    const [readings, { machine }] = [this.#readings, rig];
    if (process.platform === 'win32') this.#weigh(await processTable());
    const site = { ...this.#site, pids: this.#pids };
    const users = site.gpus === 0 ? [] : await gpuUsers(rig);
    const metering = {
      machine,
      readings,
      used: gpusUsed(site, machine, readings, users),
      intervalMs: sampler.intervalMs,
    };
    const messages = {
      busy_machine: busyMachine(metering, { users, isWatched: this.#wasWatched }),
      throttled: throttled(metering),
    };
    const flags = Object.entries(messages).flatMap(([code, message]) => (message ? [{ code, message }] : []));
    return { ...result, ...meteredFigures(result, metering), flags: [...result.flags, ...flags] };
  }
}
