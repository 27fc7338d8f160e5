import { BUILTIN, DEFAULT_SHAPE } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { secretsIn } from '../../core/secrets.ts';
import { type Lane, parseSpec, type Spec } from '../../core/spec.ts';
import { listEngines } from '../../services/engines.ts';
import { readExtras } from '../../services/lanes/extras.ts';
import { engineAddress, findLanes, pairLanes } from '../../services/lanes/lanes.ts';
import type { Field } from '../on/lanes.ts';
import { flagName, type JobOptions, keysFor } from '../options/job.ts';
import { beforeRun } from './conclude.ts';
import { runHere } from './here.ts';

/** Stands for an engine that is not known yet. */
const ANYWHERE = 'http://localhost';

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
  const { modelField, runOn } = await import('../on/run.ts');
  return runOn(options, { field: (machines, hub): Promise<Field> => modelField(options, machines, hub), specFor });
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

  await runHere(spec, options, { keys, extras });
}
