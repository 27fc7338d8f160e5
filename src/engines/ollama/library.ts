// Adds models to an Ollama and removes them, through its API.
import { PitwallError } from '../../core/errors.ts';
import { foreignRegistryOf } from '../../core/fleet/fetchable.ts';
import { parseJson } from '../../core/json.ts';
import { oneLine } from '../../core/text.ts';
import { withDeadline } from '../deadline.ts';
import { type Endpoint, exchange, type Reader } from '../http/client.ts';
import { MESSAGE_LIMIT, StatusError, streamError, tooLongError, unfinishedError } from '../http/errors.ts';
import { field, numberAt, textAt } from '../http/json.ts';
import { encodeRequest } from '../http/request.ts';
import { transmit } from '../http/transmit.ts';

export interface PullStep {
  /** Ollama hashes what it has pulled to the end, whether or not anyone still waits for it. */
  stage: 'finding' | 'downloading' | 'checking';
  /** Over the layers that it has named so far. */
  progress: { done: number; total: number } | null;
}

/** It reports many times a second while it downloads, even when stalled, and not at all while it checks. */
const SILENCE_MS = { finding: 120_000, downloading: 120_000, checking: 3_600_000 };

function pullError(address: string, model: string, said: string): PitwallError {
  if (/no space left|not enough space|quota exceeded/i.test(said)) {
    return new PitwallError(
      'disk',
      `The disk that holds Ollama's models is full, so ${model} is unfinished. Free some space or move OLLAMA_MODELS, and sync again.`,
    );
  }
  if (/manifest: file does not exist/.test(said)) {
    return new PitwallError('unknown_model', `Ollama's registry has no ${model}. Check its name and its tag.`);
  }
  const remedy = /newer version/.test(said) ? 'Update Ollama' : "Check that machine's network and Ollama's log";
  const reason = oneLine(said, 300).replace(/\.$/, '');
  return new PitwallError(
    'download',
    `Ollama at ${address} could not pull ${model}: ${reason}. ${remedy}, and sync again.`,
  );
}

/** Reads the newline-delimited JSON of `/api/pull`, where an error may follow a 200 and only `success` is one. */
export function pullReader(address: string, model: string, onStep: (step: PullStep) => void): Reader<void> {
  const layers = new Map<string, { done: number; total: number }>();
  let pending = '';
  let isDone = false;

  function take(written: string): void {
    if (isDone || written.trim() === '') return;
    const line = parseJson(written);
    if (line === undefined) throw streamError(address, `it sent a line that is not JSON (${oneLine(written, 80)})`);
    if (field(line, 'error')) throw pullError(address, model, textAt(line, 'error') ?? written);
    const [status, digest, total] = [textAt(line, 'status') ?? '', textAt(line, 'digest'), numberAt(line, 'total')];
    isDone = status === 'success';
    if (digest && total) layers.set(digest, { done: Math.min(total, numberAt(line, 'completed') ?? 0), total });
    const sum = (key: 'done' | 'total'): number => [...layers.values()].reduce((all, layer) => all + layer[key], 0);
    if (!status.startsWith('pulling')) onStep({ stage: 'checking', progress: null });
    else if (layers.size === 0) onStep({ stage: 'finding', progress: null });
    else onStep({ stage: 'downloading', progress: { done: sum('done'), total: sum('total') } });
  }

  return {
    read(text: string): boolean {
      const lines = (pending + text).split('\n');
      pending = lines.pop() as string;
      if (pending.length > MESSAGE_LIMIT) throw tooLongError(address, MESSAGE_LIMIT);
      for (const line of lines) take(line);
      return isDone;
    },
    end(): void {
      if (parseJson(pending) !== undefined) take(pending);
      if (!isDone) throw unfinishedError(address);
    },
  };
}

/**
 * A name may carry any host, which Ollama then dials from inside its own network. So beyond the public registries,
 * it is for the machine's owner to list them. Returns whether this one is listed as plain HTTP.
 */
function isInsecure(model: string): boolean {
  const host = foreignRegistryOf(model);
  if (host === null) return false;
  const listed = (process.env.PITWALL_OLLAMA_REGISTRIES ?? '').split(/[\s,]+/).map((one) => one.toLowerCase());
  const entry = listed.find((one) => one.replace(/^https?:\/\/|\/+$/g, '') === host);
  if (entry !== undefined) return entry.startsWith('http://');
  throw new PitwallError(
    'usage',
    `${model} would be pulled from ${host}, which this machine has not allowed. Start Pitwall there with PITWALL_OLLAMA_REGISTRIES=${host}, or run \`ollama pull\` there.`,
  );
}

/** Ollama keeps what a stopped pull had fetched, and goes on from there. */
export async function pullModel(
  endpoint: Endpoint,
  model: string,
  onStep: (step: PullStep) => void,
  signal: AbortSignal,
): Promise<void> {
  const { address } = endpoint;
  const body = { model, insecure: isInsecure(model), stream: true };
  const silence = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  function expect(stage: PullStep['stage']): void {
    const silent = `Ollama at ${address} fell silent while pulling ${model}. See its log, and sync again.`;
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(new PitwallError('timeout', silent)), SILENCE_MS[stage]);
  }
  const reader = pullReader(address, model, (step) => {
    expect(step.stage);
    onStep(step);
  });
  expect('finding');
  try {
    await exchange(endpoint, { path: '/api/pull', body, reader, signal: AbortSignal.any([signal, silence.signal]) });
  } catch (error) {
    throw error instanceof StatusError && error.code === 'engine' ? pullError(address, model, error.said) : error;
  } finally {
    clearTimeout(timer);
  }
}

/** Layers that another model shares are kept. */
export function deleteModel(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<void> {
  const text = encodeRequest(endpoint, '/api/delete', { model }, 'DELETE');
  const reader: Reader<void> = { read: (): boolean => false, end: (): void => {} };
  const late = (): PitwallError =>
    new PitwallError('timeout', `Ollama at ${endpoint.address} did not delete ${model} in time. See its log.`);
  return withDeadline(signal, endpoint.timeoutMs, late, (limited) =>
    transmit(endpoint, { text, reader, signal: limited }),
  );
}
