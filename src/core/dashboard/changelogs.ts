// What a benchmark's maintainers say they changed. The page imports this as a type only.
import { z } from 'zod';

const changeSchema = z.object({
  id: z.string(),
  run_id: z.string().nullable(),
  date: z.string().nullable().describe("Its own, else its run's"),
  config_keys: z.array(z.string()).describe('Such as dsr1-fp8-mi355x-sglang-mtp. A * stands for anything'),
  description: z.string(),
  pr_link: z.string().nullable(),
});

export const changelogSchema = z.object({ changes: z.array(changeSchema).describe('Newest first') });

export type Change = z.infer<typeof changeSchema>;
export type Changelog = z.infer<typeof changelogSchema>;
