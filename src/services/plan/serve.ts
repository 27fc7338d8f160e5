// A plan's server, from its command to the moment that it serves, and its end.
import { createWriteStream } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { PitwallError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { ensureFolder } from '../../machine/home.ts';
import { becomesFree, freePort, portOf } from '../../machine/server/ports.ts';
import { startServer } from '../../machine/server/server.ts';
import { launchOf } from './launch.ts';
import type { Task } from './plan.ts';
import type { Server } from './read-server.ts';
import { probe } from './ready.ts';
import { type Redact, redactorFor } from './secrets.ts';

const POLL_MS = 100;
const TAIL_CHARACTERS = 800;

/** How soon after its connections break a server's end is known. */
const NOTICE_MS = 500;

/** Shorter than this, a header's value or a key could be a figure in one of Pitwall's own messages. */
const SHORTEST_QUOTED = 4;

export interface Serving {
  address: string;
  /** Why it has ended, with the end of its output. Null while it runs. */
  ending(): string | null;
  /** For a message that may quote the server. */
  hide: Redact;
  /** An engine's error, or the server's ending if it has just had one. */
  explain(error: string): Promise<string>;
  stop(): Promise<void>;
}

export interface Start {
  log: string;
  /** The last Pitwall to run this was killed, so its server may still be shutting down. */
  mayLinger: boolean;
  signal: AbortSignal;
}

async function claimAddress({ address, grace_s }: Server, { mayLinger, signal }: Start): Promise<string> {
  if (portOf(address) === 0) return address.replace(/:0(?=\/|$)/, `:${await freePort()}`);
  if (await becomesFree(address, mayLinger ? (grace_s + 1) * 1000 : 0, signal)) return address;
  throw new PitwallError(
    'port',
    `Something already listens at ${address}, so the plan's server was not started and nothing there was measured. ` +
      'Stop it, give the server another port, or leave `server` out to measure what is there.',
  );
}

/** Resolves once the server serves. When it throws, nothing is left running. */
export async function serve(server: Server, sweeps: Task, start: Start): Promise<Serving> {
  const address = await claimAddress(server, start);
  const launch = launchOf(server, address);
  const redact = redactorFor(launch, address, sweeps);
  const hide = redactorFor(launch, address, sweeps, SHORTEST_QUOTED);
  ensureFolder(dirname(start.log));
  // A log that cannot be written is no reason to lose a sweep.
  const log = createWriteStream(start.log, { flags: 'a', mode: 0o600 }).on('error', () => {});
  log.write(`[Pitwall] ${new Date().toISOString()} Starting the server for ${address}\n`);

  let tail = '';
  const running = startServer(launch, (output) => {
    const text = redact(stripVTControlCharacters(output));
    tail = (tail + text).slice(-TAIL_CHARACTERS);
    log.write(text);
  });
  const exit = new AbortController();
  void running.exited.then((how) => exit.abort(how));

  function output(): string {
    const lines = tail.length < TAIL_CHARACTERS ? tail : tail.replace(/^.*\n(?=.)/, '');
    return tail.trim()
      ? `Its log is ${start.log}, which ends: ${oneLine(lines, TAIL_CHARACTERS)}`
      : 'It printed nothing.';
  }
  const ending = (): string | null =>
    exit.signal.aborted ? `The server ended while it was measured (${exit.signal.reason}). ${output()}` : null;

  async function explain(error: string): Promise<string> {
    await sleep(NOTICE_MS, null, { signal: exit.signal }).catch(() => {});
    return ending() ?? error;
  }

  async function stop(): Promise<void> {
    await running.stop();
    // A container's port is let go a moment after its command has ended.
    await becomesFree(address, launch.graceMs);
    await new Promise((resolve) => log.end(resolve));
  }

  await running.started;
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), server.timeout_s * 1000);
  const signal = AbortSignal.any([start.signal, exit.signal, overdue.signal]);
  let said = 'it gave no reply';
  while (!signal.aborted) {
    const answer = await probe(address, server.ready, sweeps[0], signal);
    if (signal.aborted) break;
    if (answer.isReady) {
      clearTimeout(timer);
      return { address, ending, hide, explain, stop };
    }
    said = hide(answer.said);
    await sleep(POLL_MS);
  }
  clearTimeout(timer);

  const advice = exit.signal.reason === 'exit status 0' ? 'Keep it in the foreground' : 'Check its command';
  const message = exit.signal.aborted
    ? `The server ended before it was ready (${exit.signal.reason}). ${advice}. ${output()}`
    : `The server was not ready at ${address} after ${server.timeout_s} s (${said}). ` +
      `Check its port, or raise its \`timeout\`. ${output()}`;
  await stop();
  throw new PitwallError('unreachable', message);
}
