// Whether an address is really an engine on this machine. A loopback port may be a tunnel to another.
import { lookup } from 'node:dns/promises';
import { get as httpGet } from 'node:http';
import { get as httpsGet } from 'node:https';
import { BUILTIN } from '../core/defaults.ts';
import { ownerOf, type Scene } from './engine-process-owner.ts';
import { hostOf, THIS_HOST } from './hosts.ts';
import { portOf } from './server/ports.ts';
import { isAnyEngine, isEngine } from './usage/programs.ts';
import { type End, parseProcNet, plainIp, procNet, readSockets, type Socket } from './usage/sockets.ts';
import { commands, readProc, treeOf } from './usage/table.ts';

export interface EngineProcess {
  pid: number;
  /** It and its descendants, such as Ollama's runners. */
  pids: number[];
  /** It may hold a key, so it is for reading and never for showing. On Windows, only the program's name. */
  commandLine: string;
}

const KNOCK_MS = 2000;

const keyOf = ({ local, peer }: Socket): string => JSON.stringify([local, peer]);

function listensInContainer(pid: number, end?: End): boolean {
  // Another user's namespace cannot be looked up, but its addresses can be read.
  const routes = readProc(`${pid}/net/fib_trie`);
  if (routes === readProc('self/net/fib_trie')) return false;
  const ports = parseProcNet(procNet(pid)).flatMap(({ peer, local }) => (peer === null ? [local.port] : []));
  if (!end) return ports.length > 0;
  return ports.includes(end.port) && (end.ip.includes(':') || routes.includes(`-- ${end.ip}\n`));
}

/** It carries no key, and its reply is not read, so the certificate does not matter. */
function ask(address: string): Promise<unknown> {
  const options = { agent: false, rejectUnauthorized: false, signal: AbortSignal.timeout(KNOCK_MS) };
  return new Promise((resolve) => {
    const get = address.startsWith('https:') ? httpsGet : httpGet;
    get(`${address}/v1/models`, options, (reply) => reply.resume())
      .on('error', resolve)
      .on('close', resolve);
  });
}

async function knock(address: string): Promise<Socket[]> {
  const before = new Set((await readSockets([])).all.map(keyOf));
  await ask(address);
  return (await readSockets([])).all.filter((socket) => !before.has(keyOf(socket)));
}

async function ipsOf(hostname: string): Promise<string[]> {
  if (hostname === 'localhost') return ['127.0.0.1', '::1'];
  const found = await lookup(plainIp(hostname), { all: true }).catch(() => []);
  return found.map(({ address }) => ({ '0.0.0.0': '127.0.0.1', '::': '::1' })[address] ?? plainIp(address));
}

/** Null for an engine that is elsewhere or may be, and for the built-in one, which has no address. */
export async function findEngineProcess(address: string, framework: string | null): Promise<EngineProcess | null> {
  if (address === BUILTIN || (await hostOf(address)) !== THIS_HOST) return null;
  // Pitwall's own arguments may name an engine.
  const all = (await commands()).map((one) =>
    one.pid === process.pid || one.pid === process.ppid ? { ...one, commandLine: '' } : one,
  );
  if (!all.some((one) => isAnyEngine(one) || isEngine(one, framework))) return null;

  const target = { ips: await ipsOf(new URL(address).hostname), port: portOf(address), framework };
  const sockets = await readSockets(all.map(({ pid }) => pid));
  const scene: Scene = { commands: all, sockets, listensInContainer, knock: () => knock(address) };
  const engine = await ownerOf(target, scene);
  if (!engine) return null;
  // Windows does not say whose child a process is, but an engine's workers there share its name.
  const kin = process.platform === 'win32' ? all.filter(({ name }) => name === engine.name) : [];
  const pids = [
    ...treeOf(
      [engine, ...kin].map(({ pid }) => pid),
      all,
    ),
  ];
  return { pid: engine.pid, pids, commandLine: engine.commandLine };
}

export async function isEngineHere(address: string, framework: string | null): Promise<boolean> {
  return address === BUILTIN || (await findEngineProcess(address, framework)) !== null;
}
