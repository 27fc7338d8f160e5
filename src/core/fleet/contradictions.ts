// Overrides that say the opposite of what was detected, or of what the registry knows. They are obeyed all the same.
import { formatBytes } from '../format.ts';
import type { Gpu, Machine, Problem } from '../machine.ts';
import type { GpuFields } from '../overrides.ts';
import { hardwareKeyOf } from '../registry/hardware.ts';
import type { Registry } from '../registry/registry.ts';
import type { Rig } from '../telemetry/rig.ts';
import { listAll, oneLine } from '../text.ts';
import { vendorOf } from './declared.ts';
import type { Declared } from './member.ts';

/** The size on the box is more than a system or a driver reports, by less than this. */
const SAME_SIZE = 0.15;

interface Clash {
  /** As `--unset` takes it. */
  path: string;
  said: string;
  known: string;
  isDetected: boolean;
}

const differ = (said: number, known: number): boolean => Math.abs(said - known) > SAME_SIZE * Math.max(said, known);
const kindOf = (unified: boolean): string => (unified ? 'unified' : 'discrete');

/** The sizes that it is sold in. */
function sizesOf(registry: Registry, key: string | null): number[] {
  const { memory_gb, memory_options_gb } = registry.entries.gpu.get(key ?? '')?.specs ?? {};
  return (memory_options_gb ?? (memory_gb ? [memory_gb] : [])).map((gb) => gb * 2 ** 30);
}

/** What was detected counts, and the registry only where nothing was. */
function gpuClashes(said: GpuFields, index: number, detected: Gpu | undefined, registry: Registry): Clash[] {
  const vendor = vendorOf(said) ?? detected?.vendor;
  const named = said.name && vendor ? hardwareKeyOf({ name: said.name, vendor }, registry) : null;
  const [saidKey, detectedKey] = [said.hardware ?? named, detected ? hardwareKeyOf(detected, registry) : null];
  const key = detectedKey ?? saidKey;
  const clashes: Clash[] = [];
  const clash = (field: keyof GpuFields, given: string, known: string, isDetected = true): void =>
    void clashes.push({ path: `gpus.${index}.${field}`, said: given, known, isDetected });

  if (saidKey && detectedKey && saidKey !== detectedKey)
    clash(said.hardware ? 'hardware' : 'name', saidKey, detectedKey);
  if (said.vendor && detected && said.vendor !== detected.vendor)
    clash('vendor', `made by ${said.vendor}`, `made by ${detected.vendor}`);
  const sizes = detected?.memory_bytes ? [detected.memory_bytes] : sizesOf(registry, key);
  const { memory_bytes: bytes, compute_capability: capability } = said;
  if (bytes && sizes.length > 0 && sizes.every((size) => differ(bytes, size))) {
    clash('memory_bytes', formatBytes(bytes), sizes.map(formatBytes).join(' or '), Boolean(detected?.memory_bytes));
  }
  const unified = detected?.unified ?? registry.entries.gpu.get(key ?? '')?.specs?.unified;
  if (said.unified !== undefined && unified !== undefined && said.unified !== unified) {
    clash('unified', kindOf(said.unified), kindOf(unified), detected?.unified === unified);
  }
  if (capability && detected?.compute_capability && capability !== detected.compute_capability) {
    clash('compute_capability', `compute capability ${capability}`, detected.compute_capability);
  }
  return clashes;
}

function machineClashes({ overridden, cores, memory_bytes }: Machine, detected: Machine): Clash[] {
  // In a container, the user may well describe the host.
  const wholes = [detected, detected.host ?? detected];
  const clashes = [
    wholes.every((whole) => whole.cores !== cores) && {
      path: 'cores',
      said: `${cores} threads`,
      known: `${detected.cores} threads`,
    },
    wholes.every((whole) => differ(memory_bytes, whole.memory_bytes)) && {
      path: 'memory_bytes',
      said: `${formatBytes(memory_bytes)} of memory`,
      known: formatBytes(detected.memory_bytes),
    },
  ];
  return clashes.flatMap((clash) => (clash && overridden.includes(clash.path) ? [{ ...clash, isDetected: true }] : []));
}

/** As a word of a command, in sh and in PowerShell. */
export const nameAsWord = (name: string): string =>
  /^\w[\w.-]*$/.test(name) ? name : /['\p{Cc}]|^-/u.test(name) ? 'NAME' : `'${name}'`;

function problemOf(machine: string, subject: string, clashes: Clash[]): Problem[] {
  if (clashes.length === 0) return [];
  const knownBy = (isDetected: boolean, opening: string): string[] => {
    const known = clashes.filter((clash) => clash.isDetected === isDetected).map((clash) => clash.known);
    return known.length > 0 ? [`${opening} ${listAll(known)}`] : [];
  };
  const against = [...knownBy(true, 'detection found'), ...knownBy(false, 'the registry says')].join(', and ');
  const undo = `pitwall machines set ${nameAsWord(machine)} ${clashes.map(({ path }) => `--unset ${path}`).join(' ')}`;
  const message =
    `An override gives ${oneLine(subject, 80)} as ${listAll(clashes.map(({ said }) => said))}, but ${against}. It is obeyed. ` +
    `If it is wrong, undo it with \`${undo}\`, or in the agent's config if it is from there.`;
  return [{ code: 'contradicted_override', severity: 'warning', message }];
}

export function contradictionsOf({ machine, detected, seats }: Rig, registry: Registry): Problem[] {
  const ofGpus = (machine.gpus ?? []).flatMap((gpu, index) => {
    const isSaid = ([field]: [string, unknown]): boolean => machine.overridden.includes(`gpus.${index}.${field}`);
    const said: GpuFields = Object.fromEntries(Object.entries(gpu).filter(isSaid));
    const found = detected.gpus?.[seats[index] ?? -1];
    return problemOf(machine.name, `the ${found?.name ?? gpu.name}`, gpuClashes(said, index, found, registry));
  });
  return [...ofGpus, ...problemOf(machine.name, 'the machine', machineClashes(machine, detected))];
}

/** A file describes a GPU that is expected to be found, unlike `--add-gpu`, which is for one that cannot be. */
export function undetectedGpu({ machine, detected }: Rig, declarations: readonly Declared[]): Problem[] {
  const [gpu] = machine.gpus ?? [];
  const isDeclared = declarations.some((one) => Object.keys(one.gpu).length > 0);
  if (!gpu || !isDeclared || detected.gpus?.length !== 0) return [];
  const clash = { path: 'gpus', said: `having the ${oneLine(gpu.name, 80)}`, known: 'no GPU', isDetected: true };
  return problemOf(machine.name, 'the machine', [clash]);
}

/** What can be told of a machine that has never connected. */
export function contradictionsIn(name: string, { gpu }: Declared, registry: Registry): Problem[] {
  return problemOf(name, `the ${gpu.name ?? 'GPU'}`, gpuClashes(gpu, 0, undefined, registry));
}
