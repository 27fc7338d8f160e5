// Turns what was seen into problems. A new check is a file in checks/ and a line here.
import { existsSync } from 'node:fs';
import type { Diagnosis } from '../../core/doctor.ts';
import { PitwallError } from '../../core/errors.ts';
import { contradictionsOf } from '../../core/fleet/contradictions.ts';
import type { Problem } from '../../core/machine.ts';
import { noOverrides, type Overrides, staleOverrides } from '../../core/overrides.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { describeLocation, locationOf } from '../../store/location.ts';
import { loadRegistry, shippedRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { leftBehind } from '../db/left-behind.ts';
import { ownOverrides } from '../machines/configured.ts';
import { rigBy } from '../machines/rig.ts';
import { builtinBuild } from './checks/builtin-build.ts';
import { type Check, isWorthUsing } from './checks/check.ts';
import { dataFolderProblems } from './checks/data-folder.ts';
import { unusableEngines } from './checks/engines.ts';
import { unknownHardware } from './checks/hardware.ts';
import { llamaBuild } from './checks/llama-build.ts';
import { offload } from './checks/offload.ts';
import { ollamaBuild } from './checks/ollama-build.ts';
import { ollamaParallel } from './checks/ollama-parallel.ts';
import { ollamaVersion } from './checks/ollama-version.ts';
import { unusedOverrides } from './checks/overrides.ts';
import type { Examination } from './examine.ts';

/** Causes come before their symptoms. */
const CHECKS: Check[] = [
  unusableEngines,
  ollamaBuild,
  ollamaVersion,
  llamaBuild,
  offload,
  builtinBuild,
  ollamaParallel,
  unknownHardware,
  unusedOverrides,
];

const SEVERITIES: Problem['severity'][] = ['error', 'warning', 'note'];

export function judge(
  { machine: detected, engines, observed, problems }: Examination,
  overrides: Overrides,
  registry: Registry,
): Diagnosis {
  const rig = rigBy(detected, overrides, registry);
  const { machine } = rig;
  const gpus = machine.gpus ?? [];
  const evidence = {
    machine,
    gpus: gpus.filter((gpu) => isWorthUsing(gpu, machine)),
    engines: observed,
    stale: staleOverrides(detected, overrides),
  };
  const all = [...problems, ...contradictionsOf(rig, registry), ...CHECKS.flatMap((check) => check(evidence))];
  // Twin cards, or one engine under two names, would say the same thing twice.
  const distinct = [...new Map(all.map((problem) => [problem.message, problem])).values()];
  return {
    machine,
    gpus,
    engines,
    problems: SEVERITIES.flatMap((rank) => distinct.filter(({ severity }) => severity === rank)),
  };
}

function storeInUse(home: string): Diagnosis['store'] {
  try {
    const location = locationOf(home);
    return { kind: location.kind, location: describeLocation(location) };
  } catch {
    // Opening it then says what is wrong with its address.
    return undefined;
  }
}

/** A store that cannot be used is one more problem, and the machine is then shown as it was detected. */
export async function diagnose(
  examination: Examination,
  home: string,
  withStore: <T>(work: (store: Store) => Promise<T>) => Promise<T>,
): Promise<Diagnosis> {
  const problems = await dataFolderProblems(home);
  const inUse = storeInUse(home);
  const isInFolder = inUse?.kind === 'sqlite';
  function judged(overrides = noOverrides(), registry = shippedRegistry()): Diagnosis {
    const seen = { ...examination, problems: [...examination.problems, ...problems] };
    return { ...judge(seen, overrides, registry), store: inUse };
  }
  if (isInFolder && !existsSync(home)) return judged();
  const own = await withStore(async (store) => {
    const left = await leftBehind(store, home);
    if (left) problems.push({ code: 'results_left_behind', severity: 'note', message: left.message });
    return [await ownOverrides(store, examination.machine), await loadRegistry(store)] as const;
  }).catch((error: unknown) => {
    const said =
      error instanceof PitwallError
        ? error.message
        : `The store at ${inUse?.location} cannot be read (${error}). Run \`pitwall db check\`.`;
    const message = `${said} Until then no result can be kept, and this report lacks what you set with \`pitwall machines set\`.`;
    if (!isInFolder || !problems.some(({ severity }) => severity === 'error'))
      problems.push({ code: 'store', severity: 'error', message });
    return null;
  });
  return own ? judged(...own) : judged();
}
