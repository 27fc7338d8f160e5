// What benchmark rows and evals say alike: names, load and serving options.
import { impliesMultinode } from '../../../core/deployment.ts';
import { isObject } from '../../../core/json.ts';
import type { Flag } from '../../../core/result.ts';
import type { Json, ParsedResult } from '../../format.ts';
import { booleanOf, countOf, nameOf, tryNumber } from '../../values.ts';
import { type Deployment, deploymentOf } from './deployment.ts';
import { sizeOf } from './roles.ts';
import type { Sorted } from './sort.ts';
import type { Rates } from './throughput.ts';

type Named = 'model_raw' | 'model_prefix' | 'hardware_raw' | 'framework_raw' | 'precision_raw' | 'spec_method';
export type Config = Pick<ParsedResult, Named | 'disagg' | 'gpus' | 'isl' | 'osl' | 'concurrency' | 'flags'>;

/** The harness writes `unknown` for a variable that was not set. */
export function textOf(said: Json, field: string): string | null {
  if (said[field] === undefined) return null;
  const text = nameOf(said[field], field);
  return text?.length === 7 && text.toLowerCase() === 'unknown' ? null : text;
}

function speculationOf(said: Json): string {
  const method = textOf(said, 'spec_decoding')?.toLowerCase() ?? 'none';
  if (method !== 'none' || said.mtp === undefined) return method;
  return (tryNumber(said.mtp) ?? booleanOf(said.mtp, 'mtp')) ? 'mtp' : 'none';
}

/** A component is its name, or `{name, version}`. */
function addComponent(setup: Json, name: string, value: unknown): void {
  const parts = isObject(value) ? value : { name: value };
  const [called, version] = [nameOf(parts.name, name), nameOf(parts.version, `${name}'s version`)];
  if (called !== null) setup[name] = called;
  if (version !== null) setup[`${name}_version`] = version;
}

/** The API says only whether the cache was offloaded, so that alone is `offloading`. */
function addOffloading(said: Json, setup: Json): void {
  const [backend, target] = [textOf(said, 'offloading'), textOf(said, 'kv_offloading')];
  const mode = textOf(said, 'offload_mode') ?? target ?? backend;
  if (mode === null) return;
  setup.offloading = !/^(none|off|false)$/i.test(mode);
  if (!setup.offloading) return;
  if (target !== null) setup.offload_to = target;
  addComponent(setup, 'offload_backend', said.kv_offload_backend ?? backend);
}

function addOptions(said: Json, setup: Json): void {
  addOffloading(said, setup);
  if (said.router !== undefined) addComponent(setup, 'router', said.router);
  const { dataset } = said;
  if (dataset !== undefined) {
    addComponent(
      setup,
      'dataset',
      isObject(dataset) ? (dataset.hf_dataset_name ?? dataset.loader ?? dataset.name) : dataset,
    );
  }
  for (const field of ['recipe_fingerprint', 'prefill_hw', 'decode_hw']) {
    const text = textOf(said, field);
    if (text !== null) setup[field] = text;
  }
}

function flagsOf({ prefill_hw, decode_hw }: Json): Flag[] {
  if (!prefill_hw || !decode_hw || String(prefill_hw).toLowerCase() === String(decode_hw).toLowerCase()) return [];
  const message = `Prefill ran on ${prefill_hw} and decode on ${decode_hw}, so one GPU's price and power do not fit it.`;
  return [{ code: 'mixed_hardware', message }];
}

/** Adds to `setup` and `details`. `rates` are null for an eval. */
export function configOf(
  { said, setup, details }: Sorted,
  date: string | null,
  rates: Rates | null,
): [Config, Deployment] {
  const framework = textOf(said, 'framework');
  const deployment = deploymentOf(said, setup, { framework, date, rates });
  addOptions(said, setup);
  const isMultinode = said.is_multinode === undefined ? null : booleanOf(said.is_multinode, 'is_multinode');
  if (isMultinode !== null && isMultinode !== impliesMultinode(setup)) details.is_multinode = isMultinode;
  // An artifact's name cannot hold a slash.
  const image = textOf(said, 'image')?.replaceAll('#', '/');
  if (image) details.image = image;
  const [hardware, model] = [textOf(said, 'hardware'), textOf(said, 'model')];
  // The dashboard's rows, which have `hardware` for `hw`, hold its key for the model.
  const key = hardware !== null && !model?.includes('/') ? model : null;
  const config = {
    model_raw: model,
    model_prefix: textOf(said, 'infmax_model_prefix') ?? textOf(said, 'model_prefix') ?? key,
    hardware_raw: textOf(said, 'hw') ?? hardware,
    framework_raw: framework,
    precision_raw: textOf(said, 'precision'),
    spec_method: speculationOf(said),
    disagg: deployment.disagg,
    gpus: countOf(deployment.gpus, 'The number of GPUs'),
    isl: sizeOf(said, 'isl'),
    osl: sizeOf(said, 'osl'),
    concurrency: sizeOf(said, 'conc') ?? sizeOf(said, 'users'),
    flags: flagsOf(said),
  };
  return [config, deployment];
}
