import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import type { WebSocket } from 'ws';
import { backoffMs } from './connect.ts';
import { type Side, Wire } from './wire.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** On a socket whose other end reads everything, unless it `isStuck`, and says only what `hear` is given. */
function wireOf(side: Side, isStuck = false) {
  const socket = Object.assign(new EventEmitter(), {
    OPEN: 1,
    readyState: 1,
    bufferedAmount: 0,
    isPaused: false,
    pause: () => (socket.isPaused = true),
    resume: () => (socket.isPaused = false),
    send: (_data: unknown, _options: unknown, sent: () => void) => isStuck || sent(),
    terminate: () => socket.emit('close'),
  });
  const stream = new PassThrough();
  const wire = new Wire(socket as unknown as WebSocket, stream, side);
  function hear(text: string) {
    stream.emit('data', Buffer.from(text));
    socket.emit('message', Buffer.from(text));
  }
  return { wire, socket, hear };
}

it.each(['hub', 'agent'] as const)('the %s bears 10 s of silence, and never 13', (side) => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 9000 }), (lastHeardMs) => {
      const { wire, hear } = wireOf(side);
      wire.trust();
      vi.advanceTimersByTime(lastHeardMs);
      hear('{}');
      vi.advanceTimersByTime(9999);
      expect(wire.isOpen).toBe(true);
      vi.advanceTimersByTime(3000);
      expect(wire.isOpen).toBe(false);
    }),
  );
});

it('gives a stranger 10 s and 128 KiB', async () => {
  const [slow, wordy] = [wireOf('hub'), wireOf('hub')];
  wordy.hear(JSON.stringify('x'.repeat(128 * 1024)));
  for (let second = 0; second < 10; second++) {
    slow.hear('{}');
    vi.advanceTimersByTime(1000);
  }
  expect(await slow.wire.closed).toBe('The greeting took too long.');
  expect(await wordy.wire.closed).toBe('The greeting was too long.');
});

it('leaves a flood unread until it has been paid for, without taking that for silence', () => {
  const { wire, socket, hear } = wireOf('hub');
  wire.trust();
  vi.advanceTimersByTime(1000);
  for (let frames = 0; frames < 42_000; frames++) hear('{}');
  vi.advanceTimersByTime(19_000);
  expect([socket.isPaused, wire.isOpen]).toEqual([true, true]);
  vi.advanceTimersByTime(2000);
  expect([socket.isPaused, wire.isOpen]).toEqual([false, true]);
});

it('drops a side that has stopped reading, or that sends what is not JSON', async () => {
  const [stuck, garbled] = [wireOf('hub', true), wireOf('hub')];
  for (let frames = 0; frames < 5000; frames++) stuck.wire.send({});
  garbled.hear('{');
  expect(await stuck.wire.closed).toBe('The other side stopped reading.');
  expect(await garbled.wire.closed).toBe('The other side sent a malformed message.');
});

it('waits longer after each failure, up to a limit, and never less than half of its due', () => {
  expect([0, 1, 2, 7, 5000].map((failures) => Math.round(backoffMs(failures, 5000, 1)))).toEqual([
    250, 400, 640, 5000, 5000,
  ]);
  expect(backoffMs(7, 5000, 0)).toBe(2500);
});
