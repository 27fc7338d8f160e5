import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import type { AgentContext } from '../agent/features/feature.ts';
import { announceHub } from '../services/hub-client/running.ts';
import { firstLapLane, firstRace, firstSweep } from '../services/lanes/first-lap.ts';
import { hasMeasured } from '../store/runs.ts';
import type { Store } from '../store/schema.ts';
import { createApp } from './app.ts';
import { Credentials } from './credentials.ts';
import { Dispatcher } from './dispatcher.ts';
import { type Exposure, localUrl, reachOf } from './exposure.ts';
import { Fleet } from './fleet/fleet.ts';
import type { Lease } from './fleet/lease.ts';
import { runFleet } from './fleet/run-fleet.ts';
import { acceptAgents } from './fleet/sockets.ts';
import { whyForeign } from './foreigners.ts';
import { Gate } from './gate.ts';
import { type Listener, listen, screenUpgrades } from './listener.ts';
import { Monitor } from './monitor.ts';
import type { Reach } from './routes/shared.ts';
import { Tasks } from './tasks.ts';

export interface HubOptions {
  store: Store;
  /** Its own machine, if that runs jobs. */
  own: AgentContext | null;
  token: string;
  exposure: Exposure;
  port: number;
  isPublic: boolean;
}

export interface Hub {
  /** For programs on this machine. */
  url: string;
  reach(): Reach;
  dispatcher: Dispatcher;
  monitor: Monitor;
  listener: Listener;
  /** Whether it is the hub that runs the fleet, which can change while it is up. */
  lease: Pick<Lease, 'isHeld' | 'absence'>;
  /** With the lasting token, for people to keep. */
  signInLink: string;
  oneTimeLink(): string;
  /** Null once anything has been measured here. Otherwise the race has begun, and `finished` follows the sweep. */
  beginFirstLap(expectPage: boolean): Promise<{ finished: Promise<void> } | null>;
  /** Cancels the running job, which keeps its finished points. */
  close(): Promise<void>;
}

const PAGE_WAIT_MS = 10_000;
const PAGE_SETTLE_MS = 1000;

export async function startHub({ store, own, token, exposure, port, isPublic }: HubOptions): Promise<Hub> {
  const credentials = new Credentials(token);
  const gate = new Gate(store, credentials);
  const agent = own?.agent ?? null;
  const fleet = new Fleet(store, agent?.machine ?? null);
  const dispatcher = new Dispatcher(store, fleet);
  const monitor = new Monitor(fleet, dispatcher);
  let onWatcher = (): void => {};
  const watched = new Promise<void>((resolve) => {
    onWatcher = resolve;
  });
  const reach = (): Reach => reachOf(exposure, listener.port);
  const front = { hasTls: exposure.tls !== null, proxy: exposure.proxy?.url ?? null };
  const { key } = credentials;
  const closing = new AbortController();
  const app = createApp(
    { store, dispatcher, fleet, monitor, tasks: new Tasks(), gate, reach, agent, onWatcher, closing: closing.signal },
    { ...front, isPublic, key },
  );
  const leaveFleet = await runFleet(fleet, dispatcher, { own, token, isPublic });
  const listener = await listen(exposure, port, getRequestListener(app.fetch)).catch(async (error: unknown) => {
    await leaveFleet();
    throw error;
  });
  const { server } = listener;
  const url = localUrl(exposure, listener.port);
  const agents = acceptAgents(store, gate, fleet);
  server.on('upgrade', agents.upgrade);
  screenUpgrades(server, (headers) => whyForeign(headers, front));
  const aliases = [url.replace('//127.0.0.1:', '//localhost:'), ...reach().urls];
  const signIn = `${exposure.proxy || exposure.tls?.isVouchedFor ? reach().urls[0] : url}/signin?token=`;
  const pins = { pin: exposure.tls?.pin ?? null, publicPin: reach().pin };
  const withdraw = announceHub({ url, aliases, ...pins, key, pid: process.pid, signIn });

  /** A browser that is starting up takes the cores that the race is about to measure. */
  async function pageOpened(): Promise<void> {
    await Promise.race([watched, sleep(PAGE_WAIT_MS, null, { ref: false })]);
    await sleep(PAGE_SETTLE_MS);
  }

  return {
    url,
    reach,
    dispatcher,
    monitor,
    listener,
    lease: fleet.lease,
    signInLink: signIn + token,
    oneTimeLink: (): string => signIn + credentials.oneTimeCode(),
    async beginFirstLap(expectPage: boolean): Promise<{ finished: Promise<void> } | null> {
      if (!agent || !fleet.lease.isHeld || (await hasMeasured(store))) return null;
      const lane = firstLapLane(await agent.engines());
      const race = await dispatcher.start(agent, firstRace(lane), expectPage ? pageOpened() : undefined);
      const finished = race.finished.then(async ({ run, results: [result] }) => {
        if (run.status === 'ok' && result) await (await dispatcher.start(agent, firstSweep(lane, result))).finished;
      });
      return { finished };
    },
    async close(): Promise<void> {
      closing.abort();
      await dispatcher.close();
      // Streams write in the loop's next turn, and their readers have yet to hear how the run ended.
      await nextTurn();
      gate.close();
      agents.close();
      await fleet.close();
      await leaveFleet();
      withdraw();
      await listener.close();
    },
  };
}
