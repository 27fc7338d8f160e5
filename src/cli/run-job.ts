import { BUILTIN, DEFAULT_SHAPE } from '../core/defaults.ts';
import { PitwallError } from '../core/errors.ts';
import { secretsIn } from '../core/secrets.ts';
import { type Lane, parseSpec, type Spec } from '../core/spec.ts';
import { checkConnections } from '../jobs/connections.ts';
import { runIsolated } from '../jobs/isolate.ts';
import { metered } from '../jobs/metering/metered.ts';
import { surveyMachine } from '../machine/machine.ts';
import { listEngines } from '../services/engines.ts';
import { readExtras } from '../services/extras.ts';
import { withInstruments } from '../services/instruments.ts';
import { engineAddress, findLanes, pairLanes } from '../services/lanes.ts';
import { beginRun, type Execute, recordRun } from '../services/record-run.ts';
import { rigOf } from '../services/rig.ts';
import { beforeRun, conclude } from './conclude.ts';
import { interruption } from './interrupt.ts';
import { type JobOptions, keysFor } from './options.ts';
import { samplingOf } from './telemetry-options.ts';
import { watchRun } from './views/progress.ts';
import { withStore } from './with-store.ts';

/** Stands for an engine that is not known yet. */
const ANYWHERE = 'http://localhost';

const flagName = (field: string): string =>
  field === 'lanes' ? '--model' : `--${field.replace(/_s$/, '').replaceAll('_', '-')}`;

/** An engine that was only found, not named, is sent no secret. */
function checkRecipients({ header, ca, extraBody }: JobOptions, addresses: readonly string[]): void {
  if (addresses.some((address) => address !== BUILTIN)) return;
  const given = header ? '--header' : ca ? '--ca' : secretsIn(extraBody).length > 0 ? 'A key in --extra-body' : null;
  if (given) throw new PitwallError('usage', `${given} goes with a server's address. Name one with --url.`);
}

function specOf(options: JobOptions, fields: object, lanes: Lane[]): Spec {
  const { api, temperature, context, seed, timeout, label, hardware, gpus, precision, framework, tokenizer } = options;
  const common = { api, temperature, context, seed, timeout_s: timeout, label, hardware, gpus, precision, framework };
  const across = options.startDeadline === undefined ? {} : { start_deadline_s: options.startDeadline };
  return parseSpec({ ...fields, ...common, ...across, tokenizer, lanes }, flagName);
}

async function runThroughHub(options: JobOptions, workload: object): Promise<void> {
  const { fields } = await readExtras({ extraBody: options.extraBody });
  const specFor = (lanes: Lane[]): Spec => specOf(options, { ...workload, ...fields }, lanes);
  // Wrong usage is reported before any hub is looked for.
  specFor([{ engine: ANYWHERE, model: DEFAULT_SHAPE }]);
  return (await import('./on/run.ts')).runOn(options, specFor);
}

/** What `race` and `sweep` share. `workload` is the part of the spec that is the command's own. */
export async function runJobCommand(options: JobOptions, workload: object): Promise<void> {
  if (options.on) return runThroughHub(options, workload);
  const { model, url = [], apiKey, json = false } = options;
  if (!model) throw new PitwallError('usage', `--model is needed. With no model at hand, try ${DEFAULT_SHAPE}.`);
  const addresses = url.map(engineAddress);
  const keys = keysFor(addresses, apiKey);
  checkRecipients(options, addresses);
  const added = await readExtras({ ...options, headers: options.header });
  const extras = Object.fromEntries(addresses.map((address) => [address, added.extras]));
  const specFor = (lanes: Lane[]): Spec => specOf(options, { ...workload, ...added.fields }, lanes);

  // Wrong usage is reported before any engine is looked for.
  let spec = specFor(pairLanes(model, addresses.length > 0 ? addresses : [ANYWHERE]));
  if (addresses.length === 0)
    spec = await beforeRun(json, async () => specFor(await findLanes(model, () => listEngines([], {}))));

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
        const workbench = { machine, rig, isMetered: instruments !== null, keys, extras };
        const execute: Execute = (order, record, stop): Promise<void> =>
          metered(instruments, spec.lanes, record, (emit) => runIsolated(order, workbench, emit, stop));
        return recordRun(await beginRun(store, spec, machine), { store, execute, signal, onEvent: watchRun() });
      },
    );
  });
  await conclude(outcome, json, problems);
}
