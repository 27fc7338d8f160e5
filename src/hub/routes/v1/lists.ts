import { createRoute, z } from '@hono/zod-openapi';
import { readAvailability, readSubmissions } from '../../../services/v1/coverage.ts';
import { readEvaluations } from '../../../services/v1/evaluations.ts';
import { readReliabilityRows } from '../../../services/v1/reliability.ts';
import {
  availableSchema,
  evalRowSchema,
  reliabilityRowSchema,
  submissionsSchema,
} from '../../../services/v1/schema.ts';
import type { Store } from '../../../store/schema.ts';
import { jsonInPieces } from '../json-pieces.ts';
import { type App, json, type Services } from '../shared.ts';
import { TAGS } from './refusals.ts';

interface List {
  summary: string;
  reply: z.ZodType;
  order: string;
  read(store: Store): Promise<object>;
}

/** The routes that take no parameter. */
const LISTS: Record<string, List> = {
  availability: {
    summary: 'Each combination of names and lengths, for each day that has its rows',
    reply: z.array(availableSchema),
    order: 'Oldest first',
    read: readAvailability,
  },
  evaluations: {
    summary: 'Every eval',
    reply: z.array(evalRowSchema),
    order: 'The newest day first, and then by hardware',
    read: readEvaluations,
  },
  reliability: {
    summary: "Each run's successful and total jobs on each GPU",
    reply: z.array(reliabilityRowSchema),
    order: 'The newest day first',
    read: readReliabilityRows,
  },
  submissions: {
    summary: 'How many rows each configuration and each GPU has on each day',
    reply: submissionsSchema,
    order: 'The summary has the newest first, and the volume the oldest',
    read: readSubmissions,
  },
};

export function listRoutes(app: App, { store }: Services): void {
  for (const [name, { summary, reply, order, read }] of Object.entries(LISTS)) {
    const responses = { 200: json(reply, order) };
    const route = createRoute({ method: 'get', path: `/api/v1/${name}`, tags: TAGS, summary, responses });
    app.openapi(route, async (c) => jsonInPieces(c, await read(store)));
  }
}
