import type { Spec } from '../../core/spec.ts';
import { checkConnections } from '../../jobs/connections.ts';
import { runIsolated } from '../../jobs/isolate.ts';
import type { Workbench } from '../../jobs/job.ts';
import { metered } from '../../jobs/metering/metered.ts';
import { markedFlags } from '../../machine/engine-mark.ts';
import { surveyMachine } from '../../machine/machine.ts';
import { rigOf } from '../../services/machines/rig.ts';
import { withInstruments } from '../../services/record/instruments.ts';
import { beginRun, type Execute, recordRun } from '../../services/record/record-run.ts';
import { interruption } from '../interrupt.ts';
import type { RunOptions } from '../options/job.ts';
import { samplingOf } from '../options/telemetry.ts';
import { watchRun } from '../views/progress.ts';
import { withStore } from '../with-store.ts';
import { conclude } from './conclude.ts';

type Access = Partial<Pick<Workbench, 'keys' | 'extras' | 'flags'>>;

/** Runs a job from this machine with no hub: shows it, stores it, and prints its outcome. */
export async function runHere(spec: Spec, options: RunOptions, access: Access = {}): Promise<void> {
  await checkConnections(spec);
  const signal = interruption();
  const { machine: detected, problems } = await surveyMachine();
  const outcome = await withStore(async (store) => {
    const rig = await rigOf(store, detected);
    const { machine } = rig;
    return withInstruments(
      rig,
      samplingOf(options),
      spec.lanes,
      (problem) => problems.push(problem),
      async (instruments) => {
        const workbench = {
          machine,
          rig,
          isMetered: instruments !== null,
          keys: {},
          flags: await markedFlags(),
          ...access,
        };
        const execute: Execute = (order, record, stop): Promise<void> =>
          metered(instruments, spec.lanes, record, (emit) => runIsolated(order, workbench, emit, stop));
        return recordRun(await beginRun(store, spec, machine), { store, execute, signal, onEvent: watchRun() });
      },
    );
  });
  await conclude(outcome, options.json ?? false, problems);
}
