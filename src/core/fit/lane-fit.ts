import { z } from 'zod';

/** Whether a lane's model was expected to fit its machine, and in what room. */
export const laneFitSchema = z.object({
  label: z.enum(['good', 'risk', 'fail']),
  peak_bytes: z.number(),
  usable_bytes: z.number(),
  context: z.number(),
  streams: z.number(),
});

export type LaneFit = z.infer<typeof laneFitSchema>;
