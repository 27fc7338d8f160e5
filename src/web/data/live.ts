import { useSyncExternalStore } from 'react';
import type { LiveMessage } from '../../core/api.ts';
import { applyEvent, type LiveRun } from '../../core/live.ts';
import { throttled } from '../../core/throttle.ts';
import { refresh } from './queries.ts';

interface Feed {
  connection: 'connecting' | 'open' | 'lost';
  /** The hub's current or latest job. */
  live: LiveRun | null;
}

const RETRY_MS = 1500;

/** The browser often shares a processor with the engine being timed, so it draws no more often than this. */
const DRAW_MS = 100;

let feed: Feed = { connection: 'connecting', live: null };
let drawn = feed;
const watchers = new Set<() => void>();

const draw = throttled(DRAW_MS, () => {
  drawn = feed;
  for (const watcher of watchers) watcher();
});

function update(next: Feed): void {
  feed = next;
  draw.soon();
}

function receive(message: LiveMessage): void {
  const missedSome = message.type === 'snapshot';
  const reconnected = feed.connection === 'lost';
  update({ connection: 'open', live: missedSome ? message.live : applyEvent(feed.live, message) });
  if (missedSome || message.type === 'started' || message.type === 'ended') void refresh('runs');
  // A job may have written or downloaded a model, and a restarted hub may have other engines.
  if (message.type === 'ended' || reconnected) void refresh('machines');
}

/** Follows the hub's events until the returned function is called. */
export function followHub(): () => void {
  let source: EventSource | undefined;
  let retry: number | undefined;

  function close(): void {
    source?.close();
    window.clearTimeout(retry);
  }

  function open(): void {
    close();
    // A browser allows six connections to a host, which a few forgotten tabs would use up.
    if (document.hidden) return;
    source = new EventSource('/api/live');
    source.onmessage = ({ data }): void => receive(JSON.parse(data) as LiveMessage);
    source.onerror = (): void => {
      // EventSource gives up for good on an HTTP error, and does not say whether it was a 401.
      close();
      update({ ...feed, connection: 'lost' });
      retry = window.setTimeout(open, RETRY_MS);
      void refresh('session');
    };
  }

  open();
  document.addEventListener('visibilitychange', open);
  return () => {
    document.removeEventListener('visibilitychange', open);
    close();
  };
}

function subscribe(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** One part of the feed. The caller is drawn again only when that part changes. */
export function useFeed<Part>(select: (feed: Feed) => Part): Part {
  return useSyncExternalStore(subscribe, () => select(drawn));
}

/** Whether the hub has a job in hand, and so would refuse another. */
export function useHubBusy(): boolean {
  return useFeed(({ live }) => live?.run.status === 'running');
}
