import { createRoute } from '@hono/zod-openapi';
import type { LiveMessage } from '../../core/api.ts';
import { EVENT_STREAM, eventStream } from './event-stream.ts';
import { type App, failure, type Services } from './shared.ts';

export function liveRoutes(app: App, { dispatcher, agent, onWatcher }: Services): void {
  let pages = 0;

  function count(more: number): void {
    pages += more;
    agent?.setWatched(pages > 0);
    dispatcher.setWatched(pages > 0);
  }

  function watch(send: (message: LiveMessage) => void): () => void {
    count(1);
    const unwatch = dispatcher.watch(send);
    return (): void => {
      unwatch();
      count(-1);
    };
  }

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/live',
      summary: "The hub's current or latest job, as server-sent events",
      responses: {
        200: { description: 'A snapshot, then each event', content: EVENT_STREAM },
        ...failure,
      },
    }),
    (c) => {
      onWatcher();
      return eventStream(c, watch);
    },
  );
}
