import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import type { AgentContext } from '../agent/features/feature.ts';
import { messageOf, PitwallError, systemCode } from '../core/errors.ts';
import { homePath } from '../machine/home.ts';
import { firstLapLane, firstRace, firstSweep } from '../services/first-lap.ts';
import { hasMeasured } from '../store/runs.ts';
import type { Store } from '../store/schema.ts';
import { createApp } from './app.ts';
import { Credentials } from './credentials.ts';
import { Dispatcher } from './dispatcher.ts';
import { Fleet } from './fleet/fleet.ts';
import { joinOwn } from './fleet/own.ts';
import { acceptAgents } from './fleet/sockets.ts';
import { Gate } from './gate.ts';
import type { Reach } from './routes/shared.ts';
import { Tasks } from './tasks.ts';

export interface HubOptions {
  store: Store;
  /** Its own machine, if that runs jobs. */
  own: AgentContext | null;
  token: string;
  host: string;
  port: number;
  isPublic: boolean;
}

export interface Hub {
  url: string;
  dispatcher: Dispatcher;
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

async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const problem =
      systemCode(error) === 'EADDRINUSE'
        ? `Port ${port} is already in use, perhaps by another Pitwall. Stop that, or choose another with --port.`
        : `Cannot listen on ${host} port ${port} (${messageOf(error)}). Choose another with --host or --port.`;
    throw new PitwallError('port', problem, { cause: error });
  }
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export async function startHub({ store, own, token, host, port, isPublic }: HubOptions): Promise<Hub> {
  const credentials = new Credentials(token);
  const gate = new Gate(store, credentials);
  const agent = own?.agent ?? null;
  const fleet = new Fleet(store, agent?.machine ?? null);
  const dispatcher = new Dispatcher(store, fleet);
  await dispatcher.recover();
  let onWatcher = (): void => {};
  const watched = new Promise<void>((resolve) => {
    onWatcher = resolve;
  });
  const reach = (): Reach => ({ urls: [url], isLoopback: true, pin: null });
  const app = createApp(
    { store, dispatcher, fleet, tasks: new Tasks(), gate, reach, agent, onWatcher },
    credentials,
    isPublic,
  );
  const server = createServer(getRequestListener(app.fetch));
  const url = await listen(server, host, port);
  const agents = acceptAgents(store, gate, fleet);
  server.on('upgrade', agents.upgrade);
  const leave = own && joinOwn(fleet, own);
  writeFileSync(join(homePath(), 'hub.json'), JSON.stringify({ url }));

  /** A browser that is starting up takes the cores that the race is about to measure. */
  async function pageOpened(): Promise<void> {
    await Promise.race([watched, sleep(PAGE_WAIT_MS, null, { ref: false })]);
    await sleep(PAGE_SETTLE_MS);
  }

  return {
    url,
    dispatcher,
    signInLink: `${url}/signin?token=${token}`,
    oneTimeLink: (): string => `${url}/signin?token=${credentials.oneTimeCode()}`,
    async beginFirstLap(expectPage: boolean): Promise<{ finished: Promise<void> } | null> {
      if (!agent || (await hasMeasured(store))) return null;
      const lane = firstLapLane(await agent.engines());
      const race = await dispatcher.start(agent, firstRace(lane), expectPage ? pageOpened() : undefined);
      const finished = race.finished.then(async ({ run, results: [result] }) => {
        if (run.status === 'ok' && result) await (await dispatcher.start(agent, firstSweep(lane, result))).finished;
      });
      return { finished };
    },
    async close(): Promise<void> {
      await dispatcher.close();
      gate.close();
      agents.close();
      await fleet.close();
      await leave?.();
      rmSync(join(homePath(), 'hub.json'), { force: true });
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
