// The two halves of a link, whether it is a socket or stays within the hub's process.
import { PitwallError } from '../../core/errors.ts';
import type { Method, Topic } from '../../core/fleet/method.ts';
import { oneLine } from '../../core/text.ts';

export interface CallOptions<Progress> {
  /** Aborting it aborts the handler's signal on the other side. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface Caller {
  /** Rejects with the other side's `PitwallError`, or with `unreachable` when the link is lost. */
  call<P, R, G>(method: Method<P, R, G>, params: P, options?: CallOptions<G>): Promise<R>;
  tell<D>(topic: Topic<D>, data: D): void;
}

export interface Answering<Progress> {
  /** Aborts when the caller cancels, or the link is lost. */
  signal: AbortSignal;
  progress(progress: Progress): void;
}

/** Takes what arrived, unchecked. `From` is what the receiving side knows of the sender. */
export interface Handler<From = void> {
  name: string;
  handle(params: unknown, answering: Answering<unknown>, from: From): Promise<unknown>;
}

/** For a message that gets no answer. */
export const UNHEARD: Answering<unknown> = { signal: new AbortController().signal, progress: (): void => {} };

/** Listing every fault of a large message would take hundreds of times its size. */
export const FIRST_FAULT: object = { abortEarly: true };

export function checked<T>(name: string, schema: Topic<T>['data'], value: unknown): T {
  const parsed = schema.safeParse(value, FIRST_FAULT);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const fault = oneLine(`${issue?.path.join('.')}: ${issue?.message}`, 200);
  throw new PitwallError('usage', `The message "${name}" is malformed (${fault}).`);
}

export function answer<P, R, G, From = void>(
  { name, params }: Method<P, R, G>,
  handle: (params: P, answering: Answering<G>, from: From) => R | Promise<R>,
): Handler<From> {
  return {
    name,
    handle: async (raw, answering, from): Promise<R> => handle(checked(name, params, raw), answering, from),
  };
}

export function hear<D, From = void>({ name, data }: Topic<D>, listener: (data: D, from: From) => void): Handler<From> {
  return { name, handle: async (raw, _, from): Promise<void> => listener(checked(name, data, raw), from) };
}

/** Finds who deals with a message, and runs it. */
export type Dispatch = (name: string, params: unknown, answering: Answering<unknown>) => Promise<unknown>;

/** Only a later release asks for what this one does not know. */
export function dispatchTo<From>(handlers: readonly Handler<From>[], from: From): Dispatch {
  const side = from === undefined ? 'agent' : 'hub';
  return async (name, params, answering) => {
    const handler = handlers.find((one) => one.name === name);
    if (!handler) throw new PitwallError('not_found', `The ${side} is too old to know "${name}". Update the ${side}.`);
    return handler.handle(params, answering, from);
  };
}

/** For the hub's own machine, which needs no socket. */
export function directCaller(dispatch: Dispatch): Caller {
  return {
    call: <P, R, G>({ name }: Method<P, R, G>, params: P, options: CallOptions<G> = {}): Promise<R> =>
      dispatch(name, params, {
        signal: options.signal ?? new AbortController().signal,
        progress: (progress): void => options.onProgress?.(progress as G),
      }) as Promise<R>,
    tell: ({ name }, data): void => void dispatch(name, data, UNHEARD).catch(() => {}),
  };
}
