// One day's runs, what changed before each, and what they measured.
import { z } from 'zod';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { attachmentData, attachmentHeads, type RunHead, runsStartedOn } from '../../store/v1/rows.ts';
import { batchesOfDate, servedParts } from './batches.ts';
import { namesIn } from './coverage.ts';
import { distinct } from './order.ts';
import { byAge, isWorkflow, nameOf, startOf } from './runs.ts';
import type { WorkflowInfo } from './schema.ts';

const changeSchema = z.object({
  base_ref: z.string().catch(''),
  head_ref: z.string().catch(''),
  config_keys: z.array(z.string()),
  description: z.string(),
  pr_link: z.string().nullable(),
  append_only: z.boolean().optional(),
});

async function changelogsOf(store: Store, { id }: RunHead, date: string): Promise<WorkflowInfo['changelogs']> {
  const changelogs: WorkflowInfo['changelogs'] = [];
  for (const head of await attachmentHeads(store, 'changelog', id)) {
    const change = changeSchema.safeParse(await attachmentData(store, head)).data;
    if (change) changelogs.push({ workflow_run_id: id, date, ...change });
  }
  return changelogs;
}

function runRowOf(run: RunHead, date: string): WorkflowInfo['runs'][number] {
  const { conclusion = null, attempt, url: html_url = null } = run.origin ?? {};
  const run_attempt = attempt ?? 1;
  return {
    github_run_id: run.id,
    name: nameOf(run),
    conclusion,
    run_attempt,
    html_url,
    created_at: startOf(run),
    date,
  };
}

/** Runs are oldest first. `isAgentic` narrows `runConfigs` to the agentic rows. */
export async function readWorkflowInfo(store: Store, date: string, isAgentic: boolean): Promise<WorkflowInfo> {
  const runs = (await runsStartedOn(store, date)).filter(isWorkflow).sort(byAge);
  const batches = await batchesOfDate(store, await servedParts(store, await loadRegistry(store)), date);
  const covered = batches.filter(({ benchmark_type }) => !isAgentic || benchmark_type === 'agentic_traces');
  const runConfigs = runs.flatMap((run) => {
    const { url: html_url = null, commit: head_sha = null } = run.origin ?? {};
    const about = { github_run_id: run.id, run_started_at: startOf(run), html_url, head_sha };
    return covered.filter((batch) => batch.run.id === run.id).map(({ config }) => ({ ...about, ...namesIn(config) }));
  });
  return {
    runs: runs.map((run) => runRowOf(run, date)),
    changelogs: (await Promise.all(runs.map((run) => changelogsOf(store, run, date)))).flat(),
    configs: distinct(batches.map(({ config, isl, osl }) => ({ ...namesIn(config), isl, osl }))),
    runConfigs: distinct(runConfigs),
  };
}
