import type { OpenAPIHono, z } from '@hono/zod-openapi';
import type { Agent } from '../../agent/agent.ts';
import { errorReplySchema } from '../../core/api.ts';
import type { Store } from '../../store/schema.ts';
import type { HubEnv } from '../access.ts';
import type { Dispatcher } from '../dispatcher.ts';

export type App = OpenAPIHono<HubEnv>;

/** What routes work with. `agent` is null under `--no-agent`. */
export interface Services {
  store: Store;
  dispatcher: Dispatcher;
  agent: Agent | null;
  /** Called when a page starts watching. */
  onWatcher(): void;
}

interface JsonBody<Schema> {
  description: string;
  content: { 'application/json': { schema: Schema } };
}

export function json<Schema extends z.ZodType>(schema: Schema, description: string): JsonBody<Schema> {
  return { description, content: { 'application/json': { schema } } };
}

export const failure = { '4XX': json(errorReplySchema, 'What is wrong, and what to do') };
