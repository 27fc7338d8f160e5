import type { RunWithResults } from '../core/api.ts';
import { PitwallError } from '../core/errors.ts';
import { type Lane, parseSpec } from '../core/spec.ts';
import { runIsolated } from '../jobs/isolate.ts';
import { describeMachine } from '../machine/machine.ts';
import { listEngines } from '../services/engines.ts';
import { engineAddress, findLanes, pairLanes } from '../services/lanes.ts';
import { beginRun, type Execute, recordRun } from '../services/record-run.ts';
import { EXIT_FAILED, noteError } from './fail.ts';
import { interruption } from './interrupt.ts';
import { type JobOptions, keysFor } from './options.ts';
import { note, print, printJson } from './terminal.ts';
import { watchRun } from './views/progress.ts';
import { problemsOf, runReport } from './views/report.ts';
import { withStore } from './with-store.ts';

const FLAG_NAMES: Record<string, string> = { lanes: '--model', timeout_s: '--timeout' };
const flagName = (field: string): string => FLAG_NAMES[field] ?? `--${field.replaceAll('_', '-')}`;

async function conclude(outcome: RunWithResults, json: boolean): Promise<void> {
  const { run } = outcome;
  // Set first, since a reader that has gone ends the process at the first write.
  if (run.status !== 'ok') process.exitCode = EXIT_FAILED;
  if (json) await printJson(outcome);
  else if (outcome.results.some((result) => result.status === 'ok')) await print(runReport(outcome));
  for (const problem of problemsOf(outcome)) noteError(problem);
  if (run.status === 'cancelled') note(`Cancelled. Finished points are kept in run ${run.id}.`);
}

/** What `race` and `sweep` share. `workload` is the part of the spec that is the command's own. */
export async function runJobCommand(options: JobOptions, workload: object): Promise<void> {
  const { model, url = [], apiKey, json = false, api, temperature, context, seed, timeout, label } = options;
  const { hardware, gpus, precision, framework } = options;
  const fields = { api, temperature, context, seed, timeout_s: timeout, label, hardware, gpus, precision, framework };
  const specFor = (lanes: Lane[]): ReturnType<typeof parseSpec> =>
    parseSpec({ ...workload, ...fields, lanes }, flagName);
  const addresses = url.map(engineAddress);
  const keys = keysFor(addresses, apiKey);

  // Wrong usage is reported before any engine is looked for.
  let spec = specFor(pairLanes(model, addresses.length > 0 ? addresses : ['http://localhost']));
  try {
    if (addresses.length === 0) spec = specFor(await findLanes(model, () => listEngines([], {})));
  } catch (error) {
    // A caller that reads `{run, results}` gets that shape here too.
    if (json && error instanceof PitwallError) {
      await printJson({ run: null, results: [], error: { code: error.code, message: error.message } });
    }
    throw error;
  }

  const signal = interruption();
  const machine = await describeMachine();
  const execute: Execute = (order, emit, stop): Promise<void> => runIsolated(order, { machine, keys }, emit, stop);
  const outcome = await withStore(async (store) =>
    recordRun(await beginRun(store, spec, machine), { store, execute, signal, onEvent: watchRun() }),
  );
  await conclude(outcome, json);
}
