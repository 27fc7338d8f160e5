// A network of the test's own: hosts that are namespaces, on a switch that is another. Nothing in it reaches outside.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type NetConnectOpts, type Server } from 'node:net';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { ROOT } from './pitwall.ts';
import { tempFolder } from './temp.ts';

const holders: ChildProcess[] = [];
const servers: Server[] = [];
afterAll(() => {
  for (const holder of holders) holder.kill('SIGKILL');
  for (const server of servers) server.close();
});

async function hold([program, ...args]: string[]) {
  const script = join(import.meta.dirname, 'netns-holder.js');
  const holder = spawn(program as string, [...args, process.execPath, script], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  holders.push(holder);
  await once(holder, 'message');
  const enter = ['nsenter', '--target', String(holder.pid), '--user', '--net', '--preserve-credentials'];
  return { holder, enter };
}

function relayTo(target: NetConnectOpts) {
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ ...target, noDelay: true });
    near.on('error', () => far.destroy()).on('close', () => far.end());
    far.on('error', () => near.destroy()).on('close', () => near.end());
    near.pipe(far).pipe(near);
  });
  servers.push(server);
  return server;
}

/** `ip` is what `findPart('netns')` gave. */
export async function createNetwork(ip: string) {
  const folder = tempFolder();
  const lan = await hold(['unshare', '--user', '--map-root-user', '--net']);
  const configure = ([program, ...args]: string[], ...commands: string[]) =>
    void execFileSync(program as string, [...args, ip, '-batch', '-'], { input: commands.join('\n') });
  configure(lan.enter, 'link add name switch type bridge', 'link set switch up');
  let hosts = 0;

  /** Ask one host for one thing at a time. */
  async function addHost() {
    const n = ++hosts;
    // From the range that is set aside for benchmarks.
    const address = `198.18.0.${n}`;
    const { holder, enter } = await hold([...lan.enter, 'unshare', '--net']);
    const cable = `link add name port${n} type veth peer name eth0 netns ${holder.pid}`;
    configure(lan.enter, cable, `link set port${n} master switch up`);
    configure(enter, 'link set lo up', `address add ${address}/24 dev eth0`, 'link set eth0 up');
    async function relay(listen: object, dial: object) {
      holder.send({ listen, dial });
      await once(holder, 'message');
    }
    return {
      address,
      /** Put before any command to run it on this host. */
      enter,
      /** For the `command` of `launch`. */
      pitwall: [...enter, process.execPath, join(ROOT, 'bin/pitwall.js')],
      /** Its packets vanish, and neither end is told. */
      cut: () => configure(lan.enter, `link set port${n} nomaster`),
      mend: () => configure(lan.enter, `link set port${n} master switch`),
      /** Returns a port on the test's loopback that leads to this one on the host's. */
      async expose(port: number) {
        const path = join(folder, `in-${n}-${port}`);
        await relay({ path }, { host: '127.0.0.1', port });
        const server = relayTo({ path });
        await once(server.listen(0, '127.0.0.1'), 'listening');
        return (server.address() as AddressInfo).port;
      },
      /** Makes a server on the test's loopback answer at the same port on this host, by default on its loopback. */
      async borrow(port: number, host = '127.0.0.1') {
        const path = join(folder, `out-${n}-${port}`);
        await once(relayTo({ host: '127.0.0.1', port }).listen(path), 'listening');
        await relay({ host, port }, { path });
      },
    };
  }
  return { addHost };
}
