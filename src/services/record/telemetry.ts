import type { TelemetryEvent } from '../../core/events.ts';
import type { RunTelemetry } from '../../core/telemetry/timeline.ts';
import { Outage } from '../../store/outage.ts';
import type { Store } from '../../store/schema.ts';
import { addTelemetry, MOST_SAMPLES } from '../../store/telemetry.ts';

/** How much of it a killed run may lose, and how far a page lags. */
const FLUSH_MS = 2000;

export interface TelemetryLog {
  add(event: TelemetryEvent): void;
  /** Stores what has come since. Telemetry that cannot be stored is no reason to lose a run, so this never rejects. */
  flush(): Promise<void>;
  isDue(): boolean;
}

export function telemetryLog(store: Store, runId: string): TelemetryLog {
  let waiting: RunTelemetry = { samples: [], spans: [] };
  let flushedAt = performance.now();
  let written = Promise.resolve();

  async function write(): Promise<void> {
    const telemetry = waiting;
    if (telemetry.samples.length + telemetry.spans.length === 0) return;
    waiting = { samples: [], spans: [] };
    try {
      await store.transaction().execute((transaction) => addTelemetry(transaction, runId, telemetry));
    } catch (error) {
      if (!(error instanceof Outage)) return;
      const samples = [...telemetry.samples, ...waiting.samples].slice(-MOST_SAMPLES);
      waiting = { samples, spans: [...telemetry.spans, ...waiting.spans].slice(-MOST_SAMPLES) };
    }
  }

  return {
    add(event): void {
      if (event.type === 'samples') waiting.samples.push(...event.samples);
      else waiting.spans.push(event.span);
    },
    isDue: (): boolean => performance.now() - flushedAt >= FLUSH_MS,
    flush(): Promise<void> {
      flushedAt = performance.now();
      written = written.then(write);
      return written;
    },
  };
}
