// The latest samples of every machine that is connected, in memory that no agent can grow.
import { hear } from '../../agent/link/caller.ts';
import { RECENT, SAMPLE } from '../../core/fleet/protocol.ts';
import { reseated } from '../../core/telemetry/rig.ts';
import type { MachineTelemetry, Sample, TelemetryMessage, Throttle } from '../../core/telemetry/samples.ts';
import { INTERVAL_MS, MOST_KEPT } from '../../core/telemetry/settings.ts';
import { type Member, rigOfMember } from '../../services/machines/members.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet, Sender } from './fleet.ts';

/** Of a machine other than the hub's own. */
const MOST = { samples: 600, gpus: 32 };

/** Samples are taken at twice a sampler's fastest pace, and this many at once, as they come after a stall. */
const PACE = { ms: INTERVAL_MS.least / 2, burst: 20 };

interface Feed {
  /** Its GPUs are in the detected order. */
  telemetry: MachineTelemetry;
  seats: number[];
  /** When the samples so far would have come, at the fastest pace that is taken. */
  dueAt: number;
}

const distinct = (causes: Throttle[] | null): Throttle[] | null => causes && [...new Set(causes)];

const bounded = (sample: Sample): Sample => ({
  ...sample,
  cpu_throttled: distinct(sample.cpu_throttled),
  gpus: sample.gpus.slice(0, MOST.gpus).map((gpu) => ({ ...gpu, throttled: distinct(gpu.throttled) })),
});

const shown = (feed: Feed): MachineTelemetry => ({
  ...feed.telemetry,
  samples: feed.telemetry.samples.map((sample) => reseated(sample, feed)),
});

export class Readings {
  readonly #store: Store;
  readonly #fleet: Fleet;
  readonly #feeds = new Map<string, Feed>();
  /** Of those whose first samples have been asked for. */
  readonly #opening = new Map<string, Promise<void>>();
  readonly #watchers = new Set<(message: TelemetryMessage) => void>();

  constructor(store: Store, fleet: Fleet) {
    this.#store = store;
    this.#fleet = fleet;
    fleet.handlers.push(hear(SAMPLE, (sample, { id }: Sender) => this.#add(id, sample)));
    fleet.on('joined', (id) => {
      // A machine that cannot tell has no telemetry, and is otherwise as good as any.
      const opened = this.#open(id).catch(() => {});
      this.#opening.set(id, opened);
    });
    fleet.on('left', (id) => {
      this.#opening.delete(id);
      if (this.#feeds.delete(id)) this.#tell({ type: 'left', machine_id: id });
    });
  }

  /** Takes in what the user has changed, such as the machines' order, or a GPU that is now hidden. */
  async review(): Promise<void> {
    await this.#opening.get(this.#fleet.own?.id ?? '');
    for (const member of await this.#fleet.members()) {
      const seats = this.#feeds.has(member.id) ? await this.#seatsOf(member) : [];
      const feed = this.#feeds.get(member.id);
      if (feed && this.#feeds.delete(member.id)) this.#feeds.set(member.id, { ...feed, seats });
    }
  }

  recent(): MachineTelemetry[] {
    return [...this.#feeds.values()].map(shown);
  }

  /** Sends a snapshot, and then each change. Returns the way to stop. */
  watch(watcher: (message: TelemetryMessage) => void): () => void {
    watcher({ type: 'snapshot', machines: this.recent() });
    this.#watchers.add(watcher);
    return (): void => void this.#watchers.delete(watcher);
  }

  async #seatsOf(member: Member): Promise<number[]> {
    return (await rigOfMember(this.#store, member))?.seats.slice(0, MOST.gpus) ?? [];
  }

  async #open(id: string): Promise<void> {
    const link = this.#fleet.linkTo(id);
    const member = await this.#fleet.find(id);
    const seats = await this.#seatsOf(member);
    const most = member.isOwn ? MOST_KEPT : MOST.samples;
    const said = await link?.call(RECENT, { most });
    if (!said || this.#fleet.linkTo(id) !== link) return;
    const keep = Math.max(0, Math.min(most, said.keep));
    const samples = said.samples.slice(Math.max(0, said.samples.length - keep)).map(bounded);
    const feed = { telemetry: { machine_id: id, interval_ms: said.interval_ms, keep, samples }, seats, dueAt: 0 };
    this.#feeds.set(id, feed);
    this.#tell({ type: 'joined', machine: shown(feed) });
  }

  #add(id: string, said: Sample): void {
    const feed = this.#feeds.get(id);
    const now = performance.now();
    if (!feed || feed.dueAt > now + PACE.burst * PACE.ms) return;
    feed.dueAt = Math.max(feed.dueAt, now) + PACE.ms;
    const sample = bounded(said);
    const { samples, keep } = feed.telemetry;
    if (samples.push(sample) > keep) samples.shift();
    this.#tell({ type: 'sample', machine_id: id, sample: reseated(sample, feed) });
  }

  #tell(message: TelemetryMessage): void {
    for (const watcher of this.#watchers) watcher(message);
  }
}
