// The parent's end of one child process: calls go out, and tokens, answers or its death come back.
import { PitwallError } from '../../core/errors.ts';
import { type Exit, startChild } from '../../machine/supervisor.ts';
import type { Chunk } from '../engine.ts';
import type { Calls, FromChild, Method, ToChild } from './protocol.ts';

type OnChunk = (chunk: Chunk, at: number) => void;

export interface Connection {
  call<M extends Method>(
    method: M,
    input: Calls[M]['input'],
    signal: AbortSignal,
    onChunk?: OnChunk,
  ): Promise<Calls[M]['output']>;
  close(): Promise<void>;
}

interface Pending {
  resolve(output: Calls[Method]['output']): void;
  reject(error: unknown): void;
  onChunk: OnChunk | undefined;
}

function deathOf({ how, stderr }: Exit): PitwallError {
  if (how === 'SIGKILL') {
    return new PitwallError(
      'engine',
      "The built-in engine's process was killed (SIGKILL), most likely by the system for want of memory. " +
        'Close other programs, or choose a smaller model, a shorter context or fewer streams.',
    );
  }
  const said = stderr.split('\n').findLast((line) => /error|assert|fail/i.test(line));
  return new PitwallError(
    'engine',
    `The built-in engine's process crashed (${how}${said ? `: ${said.trim().slice(0, 300)}` : ''}). ` +
      'Try again, and if it recurs run this model on Ollama or llama-server with --url.',
  );
}

export function connect(): Connection {
  const pending = new Map<number, Pending>();
  let nextId = 0;
  let ended: PitwallError | undefined;

  const child = startChild<ToChild, FromChild>('engines/builtin/child/main.js', (message) => {
    const at = performance.now();
    if (message.type === 'tokens') {
      for (const { id, text, reasoning } of message.tokens) pending.get(id)?.onChunk?.({ text, reasoning }, at);
    } else if (message.type === 'result') pending.get(message.id)?.resolve(message.output);
    else pending.get(message.id)?.reject(new PitwallError(message.code, message.message));
  });

  function end(error: PitwallError): void {
    ended ??= error;
    for (const waiting of pending.values()) waiting.reject(ended);
    pending.clear();
  }
  void child.exited.then((exit) => end(deathOf(exit)));

  async function call<M extends Method>(
    method: M,
    input: Calls[M]['input'],
    signal: AbortSignal,
    onChunk?: OnChunk,
  ): Promise<Calls[M]['output']> {
    signal.throwIfAborted();
    if (ended) throw ended;
    const id = nextId++;
    const cancel = (): void => {
      pending.get(id)?.reject(signal.reason);
      pending.delete(id);
      child.send({ id, method: 'cancel' });
    };
    signal.addEventListener('abort', cancel);
    try {
      return await new Promise<Calls[Method]['output']>((resolve, reject) => {
        pending.set(id, { resolve, reject, onChunk });
        child.send({ id, method, input } as ToChild);
      });
    } finally {
      signal.removeEventListener('abort', cancel);
      pending.delete(id);
    }
  }

  async function close(): Promise<void> {
    end(new PitwallError('engine', 'The built-in engine was closed before it answered. Run it again.'));
    await child.kill();
  }

  return { call, close };
}
