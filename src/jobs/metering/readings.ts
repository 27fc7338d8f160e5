// What the sensors said during one point's measured windows. Its memory does not grow with the point's length.
import type { Sample, Throttle } from '../../core/telemetry/samples.ts';
import type { Resident } from '../../machine/usage/snapshot.ts';
import { CpuUse } from './cpu-use.ts';
import { Gauge, SETTLE_MS } from './gauge.ts';

/** Between windows that are closer than this, a device has no time to fall idle. */
const PAUSE_MS = 50;

/** A GPU, or the processor. */
export class DeviceReadings {
  readonly util = new Gauge();
  readonly memory = new Gauge();
  readonly power = new Gauge();
  readonly temp = new Gauge();
  /** How many samples said whether it was throttled, and how many gave each reason. */
  asked = 0;
  readonly throttles = new Map<Throttle, number>();

  get gauges(): Gauge[] {
    return [this.util, this.memory, this.power, this.temp];
  }

  add(at: number, figures: (number | null)[], throttled: Throttle[] | null): void {
    for (const [index, gauge] of this.gauges.entries()) gauge.add(at, figures[index] ?? null);
    if (throttled) this.asked++;
    for (const reason of throttled ?? []) this.throttles.set(reason, 1 + (this.throttles.get(reason) ?? 0));
  }
}

/** A window's start or end, with the packages' energy counter at that moment. */
export interface Edge {
  at: number;
  joules: number | null;
}

export class Readings {
  readonly processor = new DeviceReadings();
  readonly gpus: DeviceReadings[];
  readonly cpu = new CpuUse();
  /** The most that each of the engine's processes held. */
  readonly resident = new Map<number, Resident>();
  measuredMs = 0;
  /** For a common start. It is in no window, but `cpu` covers it. */
  waitedMs = 0;
  /** Null once the counter has failed at any edge. */
  joules: number | null = 0;
  #opened: Edge | null = null;
  #closedAt = -Infinity;
  #settledAt = 0;

  constructor(gpus: number) {
    this.gpus = Array.from({ length: gpus }, () => new DeviceReadings());
  }

  get isOpen(): boolean {
    return this.#opened !== null;
  }

  get #gauges(): Gauge[] {
    return [this.processor, ...this.gpus].flatMap((device) => device.gauges);
  }

  open(edge: Edge): void {
    this.#opened = edge;
    if (edge.at - this.#closedAt > PAUSE_MS) this.#settledAt = edge.at + SETTLE_MS;
    for (const gauge of this.#gauges) gauge.open(edge.at);
  }

  add({ at, gpus, cpu_pct, ram_bytes, package_w, cpu_temp_c, cpu_throttled }: Sample): void {
    if (this.#opened === null || at < this.#opened.at) return;
    const settled = (watts: number | null): number | null => (at < this.#settledAt ? null : watts);
    this.processor.add(at, [cpu_pct, ram_bytes, settled(package_w), cpu_temp_c], cpu_throttled);
    for (const [index, gpu] of gpus.entries()) {
      this.gpus[index]?.add(at, [gpu.util_pct, gpu.memory_bytes, settled(gpu.power_w), gpu.temp_c], gpu.throttled);
    }
  }

  hold(pid: number, now: Resident | null): void {
    const bytes = (resident?: Resident): number => (resident ? resident.ownBytes + resident.sharedBytes : 0);
    if (now && bytes(now) > bytes(this.resident.get(pid))) this.resident.set(pid, now);
  }

  close({ at, joules }: Edge): void {
    const opened = this.#opened;
    if (opened === null) return;
    this.#opened = null;
    this.#closedAt = at;
    for (const gauge of this.#gauges) gauge.close(at);
    this.measuredMs += at - opened.at;
    const used = joules === null || opened.joules === null ? Number.NaN : joules - opened.joules;
    this.joules = this.joules !== null && used >= 0 ? this.joules + used : null;
  }
}
