// What the page of reliability is drawn from. The page imports these as types only.
import { z } from 'zod';

const countSchema = z.object({
  key: z.string().describe("A GPU's, or a machine's id"),
  date: z.string().nullable(),
  successes: z.number(),
  total: z.number(),
});

export const reliabilitySchema = z.object({
  published: z.object({
    counts: z.array(countSchema).describe('Jobs, by GPU and day'),
    repeated: z.number().describe('Jobs that are left out because they may be counted already'),
    credits: z.array(z.string()),
  }),
  own: z.object({
    counts: z.array(countSchema).describe('Results that Pitwall measured, by machine and day'),
    machines: z.array(z.object({ key: z.string(), name: z.string(), hardware: z.string().nullable() })),
    untried: z.number().describe('Results that are left out because they were cancelled or never tried'),
  }),
});

export type Count = z.infer<typeof countSchema>;
export type Reliability = z.infer<typeof reliabilitySchema>;
