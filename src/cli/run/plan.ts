import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import { oneLine } from '../../core/text.ts';
import { surveyMachine } from '../../machine/machine.ts';
import { rigOf } from '../../services/machines/rig.ts';
import type { Plan } from '../../services/plan/plan.ts';
import { PlanError } from '../../services/plan/problems.ts';
import { readPlan } from '../../services/plan/read.ts';
import { recordPlan } from '../../services/plan/record.ts';
import { claimRun, previewRun } from '../../services/plan/resume.ts';
import { withInstruments } from '../../services/record/instruments.ts';
import { noteError } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { samplingOf, type TelemetryOptions } from '../options/telemetry.ts';
import { note, print, printJson } from '../terminal.ts';
import { closing, dryRunJson, dryRunReport, opening } from '../views/plan.ts';
import { watchRun } from '../views/progress.ts';
import { withStore, withStoreBriefly } from '../with-store.ts';
import { conclude } from './conclude.ts';

export interface PlanOptions extends TelemetryOptions {
  json?: boolean;
  label?: string;
  fresh?: boolean;
  dryRun?: boolean;
}

/** A file that is no plan at all has a mistake on every line. */
const PROBLEMS_SHOWN = 100;

async function refuse(error: unknown, json: boolean): Promise<never> {
  if (!(error instanceof PlanError)) throw error;
  const { code, message, problems, lines } = error;
  if (json) await printJson({ error: { code, message, problems } });
  for (const line of lines.slice(0, PROBLEMS_SHOWN)) noteError(line);
  throw new PitwallError('usage', `The plan has ${plural(lines.length, 'problem')}, so nothing was run.`);
}

/** Reports every mistake in it before failing. */
export function planIn(file: string, { json = false, label }: PlanOptions, forSlurm = false): Promise<Plan> {
  const onNote = (text: string): void => note(oneLine(text));
  return readPlan(file, { label, onNote, forSlurm }).catch((error) => refuse(error, json));
}

export async function runPlanCommand(file: string, options: PlanOptions): Promise<void> {
  const { json = false, fresh = false, dryRun = false } = options;
  const plan = await planIn(file, options);
  const { machine: detected, problems } = await surveyMachine();

  if (dryRun) {
    const standing = await withStoreBriefly((store) => previewRun(store, plan.spec, detected, fresh));
    return json ? printJson(dryRunJson(plan, standing)) : print(dryRunReport(plan, standing));
  }

  const signal = interruption();
  await withStore(async (store) => {
    const rig = await rigOf(store, detected);
    const claim = await claimRun(store, plan.spec, rig.machine, fresh);
    for (const line of opening(plan, claim)) note(line);
    const outcome = await withInstruments(
      rig,
      samplingOf(options),
      plan.spec.lanes,
      (problem) => problems.push(problem),
      (instruments) => recordPlan(plan, claim, { store, rig, instruments, signal, onEvent: watchRun() }),
    );
    await conclude(outcome, json, problems);
    for (const line of closing(outcome.run, claim)) note(line);
  });
}
