// What a hub and an agent may ask of each other. Each side validates what arrives against these.
import type { z } from 'zod';

/** A question with one answer, and any number of progress reports before it. */
export interface Method<Params = unknown, Reply = unknown, Progress = never> {
  name: string;
  params: z.ZodType<Params>;
  reply: z.ZodType<Reply>;
  progress?: z.ZodType<Progress>;
}

/** A message that gets no answer, and is dropped when the link is down or behind. */
export interface Topic<Data = unknown> {
  name: string;
  data: z.ZodType<Data>;
}

export const method = <Params, Reply, Progress = never>(
  definition: Method<Params, Reply, Progress>,
): Method<Params, Reply, Progress> => definition;

export const topic = <Data>(definition: Topic<Data>): Topic<Data> => definition;
