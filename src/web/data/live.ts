import { useSyncExternalStore } from 'react';
import type { LiveMessage } from '../../core/api.ts';
import { applyEvent, type LiveRun } from '../../core/live.ts';
import { cellOf } from './cell.ts';
import { paced } from './paced.ts';
import { refresh } from './queries.ts';
import { follow } from './stream.ts';

interface Feed {
  connection: 'connecting' | 'open' | 'lost';
  /** The hub's current or latest job. */
  live: LiveRun | null;
  /** The same, but not kept up with each token or preview, so that one redraws only the lane that shows it. */
  outline: LiveRun | null;
}

/** The least time between redraws. The browser often shares a processor with the engine, though not with a fleet's. */
const DRAW_MS = { own: 100, fleet: 40 };

let feed: Feed = { connection: 'connecting', live: null, outline: null };
const drawn = cellOf(feed);

const draw = paced(
  () => (feed.live?.run.machines ? DRAW_MS.fleet : DRAW_MS.own),
  () => drawn.set(feed),
);

function update(next: Feed): void {
  feed = next;
  draw.now();
}

function receive(message: LiveMessage): void {
  const missedSome = message.type === 'snapshot';
  const reconnected = feed.connection === 'lost';
  const isFirst = feed.connection === 'connecting';
  const live = missedSome ? message.live : applyEvent(feed.live, message);
  const isLanesOwn = ['text', 'request', 'preview'].includes(message.type);
  update({ connection: 'open', live, outline: isLanesOwn ? feed.outline : live });
  if (missedSome || ['started', 'ended', 'amended'].includes(message.type)) void refresh('runs', isFirst);
  // A job may have written or downloaded a model, and a restarted hub may have other engines.
  if (message.type === 'ended' || reconnected) void refresh('machines');
}

/** Follows the hub's events until the returned function is called. */
export function followHub(): () => void {
  return follow('/api/live', receive, () => {
    update({ ...feed, connection: 'lost' });
    // EventSource does not say whether it was refused with a 401.
    void refresh('session');
  });
}

/** One part of the feed. The caller is drawn again only when that part changes. */
export function useFeed<Part>(select: (feed: Feed) => Part): Part {
  return useSyncExternalStore(drawn.subscribe, () => select(drawn.get()));
}

export function isHubBusy(): boolean {
  return drawn.get().live?.run.status === 'running';
}

/** Whether the hub has a job in hand, and so would refuse another. */
export function useHubBusy(): boolean {
  return useFeed(isHubBusy);
}
