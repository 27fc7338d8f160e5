// How a run ends at the terminal.
import type { RunWithResults } from '../../core/api.ts';
import { PitwallError } from '../../core/errors.ts';
import type { Problem } from '../../core/machine.ts';
import { isTimed } from '../../core/run-spec.ts';
import { oneLine } from '../../core/text.ts';
import { capacitiesOf } from '../../core/verdicts/slo-verdict.ts';
import { EXIT_FAILED, noteError } from '../fail.ts';
import { note, paint, print, printJson } from '../terminal.ts';
import { problemsOf, runReport } from '../views/report.ts';

/** Why a result of this machine may lack its hardware or its energy. */
function noteMachine({ results }: RunWithResults, problems: readonly Problem[]): void {
  if (results.every(({ machine_id }) => machine_id === null)) return;
  const worst = problems.filter(({ severity }) => severity !== 'note');
  for (const { code, message } of new Map(worst.map((problem) => [problem.code, problem])).values()) {
    note(`${paint('yellow', code, process.stderr)}: ${oneLine(message, 2000)}`);
  }
}

/** Prints a run's outcome and sets the exit status. `problems` are the machine's. */
export async function conclude(outcome: RunWithResults, json: boolean, problems: readonly Problem[]): Promise<void> {
  const { run } = outcome;
  const capacity = capacitiesOf(run.spec, outcome.results);
  // Set first, since a reader that has gone ends the process at the first write.
  if (run.status !== 'ok') process.exitCode = EXIT_FAILED;
  if (json) await printJson(capacity.length > 0 ? { ...outcome, capacity } : outcome);
  else if (outcome.results.some((result) => result.status === 'ok')) await print(runReport(outcome));
  noteMachine(outcome, problems);
  for (const problem of problemsOf(outcome)) noteError(problem);
  const kept = isTimed(run.spec) ? 'lanes' : 'points';
  if (run.status === 'cancelled') note(`Cancelled. Finished ${kept} are kept in run ${run.id}.`);
}

/** For the steps that may fail before there is a run. A caller that reads `{run, results}` gets that shape then too. */
export async function beforeRun<T>(json: boolean, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (json && error instanceof PitwallError) {
      await printJson({ run: null, results: [], error: { code: error.code, message: error.message } });
    }
    throw error;
  }
}
