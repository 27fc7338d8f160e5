import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import type { MemberView } from '../../src/core/fleet/member.ts';
import type { TestHub } from './fleet.ts';

type Hub = Pick<TestHub, 'api'>;

const closers: (() => void)[] = [];
afterAll(() => {
  for (const close of closers) close();
});

export const issue = async (hub: Hub, wanted: object = {}): Promise<{ id: string; token: string }> =>
  (await hub.api('/api/tokens', 'POST', { role: 'agent', ...wanted })).json;

/** As the hub holds it, with no engine asked. */
export const listed = async (hub: Hub, name: string): Promise<MemberView | undefined> =>
  (await hub.api('/api/machines?probe=false')).json.machines.find((one: MemberView) => one.name === name);

export function enrolmentIn(home: string) {
  const path = join(home, 'agents', readdirSync(join(home, 'agents'))[0] as string, 'enrolment.json');
  return { path, ...(JSON.parse(readFileSync(path, 'utf8')) as { credential: string }) };
}

/** Passes bytes to a port on loopback. After `silence`, the connections that are open lose them, and stay open. */
export async function startRelay(port: number) {
  const sockets = new Set<Socket>();
  const silenced = new Set<Socket>();
  const seen: Buffer[] = [];
  function pass(from: Socket, to: Socket) {
    sockets.add(from.on('error', () => {}));
    from.on('data', (bytes) => silenced.has(from) || (seen.push(bytes) && to.write(bytes)));
    from.on('close', () => silenced.has(from) || to.end());
  }
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    pass(near, far);
    pass(far, near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen: () => Buffer.concat(seen).toString('latin1'),
    silence() {
      for (const socket of sockets) silenced.add(socket);
    },
  };
}
