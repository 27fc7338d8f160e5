// One stream of every machine's samples, however many parts of the page draw them.
import { useSyncExternalStore } from 'react';
import type { RecentTelemetry, TelemetryMessage } from '../../core/telemetry/samples.ts';
import { isHubBusy } from './live.ts';
import { paced } from './paced.ts';
import { shared } from './shared.ts';
import { follow } from './stream.ts';

export type Readings = RecentTelemetry['machines'][number];

interface Telemetry {
  /** Null until the hub has answered. */
  machines: Readings[] | null;
  lost: boolean;
}

/** The least time between redraws. Each takes a core from an engine that is being timed, so those are further apart. */
const DRAW_MS = { idle: 500, busy: 2500 };

const UNHEARD: Telemetry = { machines: null, lost: false };

let drawn = UNHEARD;
const watchers = new Set<() => void>();

const listen = shared(() => {
  let machines: Map<string, Readings> | null = null;
  let lost = false;
  const draw = paced(
    () => (isHubBusy() ? DRAW_MS.busy : DRAW_MS.idle),
    () => {
      drawn = { machines: machines && [...machines.values()], lost };
      for (const watcher of watchers) watcher();
    },
  );

  function receive(message: TelemetryMessage): void {
    lost = false;
    if (message.type === 'snapshot') {
      machines = new Map(message.machines.map((one) => [one.machine_id, one]));
    } else if (message.type === 'joined') {
      machines?.set(message.machine.machine_id, message.machine);
    } else if (message.type === 'left') {
      machines?.delete(message.machine_id);
    } else {
      const known = machines?.get(message.machine_id);
      if (known) {
        machines?.set(known.machine_id, { ...known, samples: [...known.samples, message.sample].slice(-known.keep) });
      }
    }
    draw.now();
  }

  const close = follow('/api/telemetry/live', receive, () => {
    lost = true;
    draw.now();
  });
  return (): void => {
    close();
    draw.stop();
    drawn = UNHEARD;
  };
});

function subscribe(watcher: () => void): () => void {
  watchers.add(watcher);
  const leave = listen();
  return () => {
    watchers.delete(watcher);
    leave();
  };
}

/** Every machine's latest samples, listened for only while a caller is on the page. */
export function useTelemetry(): Telemetry {
  return useSyncExternalStore(subscribe, () => drawn);
}

/** One machine's, or undefined while there are none or they are not `wanted`. No other machine redraws the caller. */
export function useReadings(machineId: string, wanted = true): Readings | undefined {
  return useSyncExternalStore(subscribe, () =>
    wanted && !drawn.lost ? drawn.machines?.find(({ machine_id }) => machine_id === machineId) : undefined,
  );
}
