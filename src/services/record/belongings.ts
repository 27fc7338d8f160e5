// What comes ahead of a result, and is kept with it whole or not at all.
import type { JobEvent, StoredRecord } from '../../core/events.ts';
import type { Picture } from '../../core/image/picture.ts';
import { Spool } from '../../machine/spool.ts';

export class Belongings {
  readonly records = new Spool<StoredRecord[]>();
  readonly pictures = new Spool<Picture>();

  close(): void {
    this.records.close();
    this.pictures.close();
  }
}

/** By lane, what belongs to its next result. */
export class Pending {
  readonly #byLane = new Map<number, Belongings>();

  /** Throws when the disk is full. */
  add(event: Extract<JobEvent, { type: 'records' | 'picture' }>): void {
    const belongings = this.#byLane.get(event.lane) ?? new Belongings();
    this.#byLane.set(event.lane, belongings);
    if (event.type === 'records') belongings.records.add(event.records);
    else belongings.pictures.add(event.picture);
  }

  /** For the caller to close. */
  take(lane: number): Belongings {
    const belongings = this.#byLane.get(lane) ?? new Belongings();
    this.#byLane.delete(lane);
    return belongings;
  }

  close(): void {
    for (const belongings of this.#byLane.values()) belongings.close();
  }
}
