import { expect, it } from 'vitest';
import { runOf, seeded, simulatedPoint } from '../../../test/support/simulation.ts';
import type { LiveMessage } from '../../core/api.ts';
import { type ErrorCode, PitwallError } from '../../core/errors.ts';
import { applyEvent } from '../../core/live.ts';
import type { HubClient } from '../../services/hub-client/find.ts';
import { followRun } from './follow.ts';

const DONE = runOf(
  'r',
  [1, 2].map((concurrency) => simulatedPoint(seeded(1), { concurrency, requests: 4 })),
);
const RUNNING = { run: { ...DONE.run, status: 'running' as const }, results: [] };
const SNAPSHOT: LiveMessage = { type: 'snapshot', live: applyEvent(null, { type: 'started', run: RUNNING.run }) };

/** Its first stream holds `messages`, and is then silent. It answers with each reply in turn, and then with the last. */
function follow(messages: LiveMessage[], replies: (object | ErrorCode)[], giveUpMs = 60_000, signal?: AbortSignal) {
  const [asked, notes]: [string[], string[]] = [[], []];
  const hub = {
    async fetch(_, init) {
      const text = messages.splice(0).map((message) => `data: ${JSON.stringify(message)}\n\n`);
      const start = (stream: ReadableStreamDefaultController) => {
        for (const half of text.flatMap((one) => [one.slice(0, 9), one.slice(9)])) stream.enqueue(Buffer.from(half));
        init?.signal?.addEventListener('abort', () => stream.error(new Error('Aborted')));
      };
      return new Response(new ReadableStream({ start }));
    },
    async request(method, path) {
      asked.push(`${method} ${path}`);
      const reply = replies.length > 1 ? replies.shift() : replies[0];
      if (typeof reply === 'string') throw new PitwallError(reply, `It was ${reply}.`);
      return reply;
    },
  } as HubClient;
  const following = {
    ...{ findHub: async () => hub, onMessage: () => {}, onNote: (note: string) => void notes.push(note) },
    signal: signal ?? new AbortController().signal,
  };
  const silenceMs = messages.some(({ type }) => type === 'ended') ? 60_000 : 5;
  return { asked, notes, outcome: followRun(hub, 'r', following, { giveUpMs, retryMs: 1, silenceMs }) };
}

it('outlasts a silent stream and a hub that is away', async () => {
  const { outcome, notes } = follow([SNAPSHOT], ['unreachable', 'unreachable', RUNNING, DONE]);
  expect(await outcome).toEqual(DONE);
  expect(notes).toEqual([expect.stringContaining('does not answer'), 'The hub is back.']);
});

it('reports a run from its events when the hub shuts down after ending it, or cannot store that', async () => {
  const results = DONE.results.toReversed().map((result) => ({ type: 'result' as const, result }));
  for (const reply of ['unreachable' as const, RUNNING]) {
    expect(await follow([SNAPSHOT, ...results, { type: 'ended', run: DONE.run }], [reply]).outcome).toEqual(DONE);
  }
});

it('says what has become of a run that it cannot follow', async () => {
  await expect(follow([], ['unreachable'], 0).outcome).rejects.toThrow('The hub is out of reach. Run r may go on');
  await expect(follow([], ['unauthorized']).outcome).rejects.toThrow('It was unauthorized. Run r may go on');
  await expect(follow([], ['not_found']).outcome).rejects.toThrow('Run r was deleted');
  const { outcome, asked } = follow([], ['unreachable'], 60_000, AbortSignal.abort());
  await expect(outcome).rejects.toThrow('could not be cancelled, and may go on');
  expect(asked).toEqual(['POST /api/runs/r/cancel']);
});
