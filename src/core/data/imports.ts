// What the page and the hub say to each other about imports. The page imports these as types only.
import { z } from 'zod';
import type { ImportRecord, ImportReport } from '../import-report.ts';

const name = z
  .string()
  .trim()
  .min(1)
  .max(200, 'must be at most 200 characters')
  .regex(/^[^\0]*$/, 'must be text');
const count = z
  .int('must be a whole number')
  .min(0, 'must be 0 or more')
  .max(2 ** 31 - 1);
const day = z.iso.date('must be a day, such as 2026-06-14');

/** What stands in where neither a row nor its file's name says. */
export const gapsSchema = z
  .strictObject({
    model_raw: name,
    hardware_raw: name,
    framework_raw: name,
    precision_raw: name,
    gpus: count,
    isl: count,
    osl: count,
    date: day,
  })
  .partial();

export const fetchOrderSchema = z.strictObject({
  source: z
    .string()
    .trim()
    .min(1)
    .max(4000)
    .describe("A GitHub run, a site, `inferencex`, gs://BUCKET or a file's address"),
  since: day.optional().describe('For a site or a bucket: only from this day on'),
  flags: gapsSchema.default({}),
});

export const jobSchema = z.object({
  id: z.string(),
  sources: z.array(z.string()).describe('Without passwords and queries'),
  status: z.enum(['running', 'done', 'failed', 'cancelled']),
  progress: z.string(),
  report: z.looseObject({}).nullable().describe('As `pitwall import --json` prints it, with shorter lists'),
  error: z.string().nullable(),
});

export type Gaps = z.infer<typeof gapsSchema>;
export type FetchOrder = z.infer<typeof fetchOrderSchema>;

export interface ImportJob extends Omit<z.infer<typeof jobSchema>, 'report'> {
  report: ImportReport | null;
}

export interface JobsReply {
  /** Newest first. */
  jobs: ImportJob[];
  has_github_token: boolean;
  /** The host that `inferencex` stands for. */
  site: string | null;
}

export interface PastImport extends ImportRecord {
  credits: string[];
  /** Those that added or changed something. */
  files: number;
  /** The first few of the runs that they name. */
  run_urls: string[];
  runs: number;
}
