// InferenceX's clients expect `error` to be one of its own phrases, so what to do goes beside it.
import { z } from '@hono/zod-openapi';
import type { Context, TypedResponse } from 'hono';
import { json } from '../shared.ts';

const refusalSchema = z.object({ error: z.string(), hint: z.string().describe('What to do') });

export type V1Refusal = z.infer<typeof refusalSchema>;

export const refusals = {
  400: json(refusalSchema, 'A parameter is missing or wrong'),
};

export const absences = { ...refusals, 404: json(refusalSchema, 'The hub does not have it') };

export const UNKNOWN_MODEL: V1Refusal = {
  error: 'Unknown model',
  hint: 'Give a display name, such as DeepSeek-R1-0528, or a key from /api/v1/availability.',
};

export const BAD_DATE: V1Refusal = {
  error: 'Invalid date format (YYYY-MM-DD required)',
  hint: 'Write it like 2026-06-14.',
};

/** Clients send an empty one for no date. */
export const dateParameter = z.union([z.iso.date(), z.literal('')]).optional();

type Outcome = { success: true } | { success: false; error: z.ZodError };
type Refused = Response & TypedResponse<V1Refusal, 400, 'json'>;

/** A route's hook, which answers for the first parameter that is wrong. */
export function refusing(
  byParameter: Record<string, V1Refusal>,
): (outcome: Outcome, c: Context) => Refused | undefined {
  return (outcome, c) => {
    if (outcome.success) return undefined;
    const name = String(outcome.error.issues[0]?.path[0]);
    return c.json(byParameter[name] ?? { error: `Invalid ${name}`, hint: 'Give each parameter once.' }, 400);
  };
}

/** Groups these routes in OpenAPI. */
export const TAGS = ['InferenceX'];
