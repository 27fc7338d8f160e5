import { createRoute, z } from '@hono/zod-openapi';
import type { Dispatcher } from '../dispatcher.ts';
import { type App, failure, type Services } from './shared.ts';

/** A reader this far behind is dropped. It reconnects to a fresh snapshot, and the hub's memory stays flat. */
const BACKLOG_BYTES = 8 * 2 ** 20;
const PING_MS = 15_000;

function liveStream(dispatcher: Dispatcher): ReadableStream<Uint8Array> {
  let stop = (): void => {};
  const source = {
    start(controller: ReadableStreamDefaultController<Uint8Array>): void {
      const write = (text: string): void => {
        if ((controller.desiredSize ?? 0) > 0) {
          controller.enqueue(Buffer.from(text));
        } else {
          stop();
          controller.close();
        }
      };
      write('retry: 1000\n\n');
      const ping = setInterval(write, PING_MS, ':\n\n').unref();
      const unwatch = dispatcher.watch((message) => write(`data: ${JSON.stringify(message)}\n\n`));
      stop = (): void => {
        clearInterval(ping);
        unwatch();
      };
    },
    cancel: (): void => stop(),
  };
  return new ReadableStream(source, new ByteLengthQueuingStrategy({ highWaterMark: BACKLOG_BYTES }));
}

export function liveRoutes(app: App, { dispatcher, onWatcher }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/live',
      summary: "The hub's current or latest job, as server-sent events",
      responses: {
        200: { description: 'A snapshot, then each event', content: { 'text/event-stream': { schema: z.string() } } },
        ...failure,
      },
    }),
    (c) => {
      onWatcher();
      // HEAD is routed here too, and its body would never be read or cancelled.
      const body = c.req.method === 'HEAD' ? null : liveStream(dispatcher);
      return c.newResponse(body, 200, { 'Content-Type': 'text/event-stream' });
    },
  );
}
