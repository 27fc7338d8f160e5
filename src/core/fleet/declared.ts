// Overrides that were written in a file, laid under those that were made with the machine in sight.
import type { Gpu, Machine } from '../machine.ts';
import { cardOf, type GpuFields, type GpuOverride, type Overrides, seatsOf, workingOf } from '../overrides.ts';
import type { Declared } from './member.ts';

const MAKERS: [Gpu['vendor'], RegExp][] = [
  ['nvidia', /nvidia|geforce|quadro|tesla|\b[rg]tx/i],
  ['amd', /\bamd\b|radeon|instinct/i],
  ['intel', /\bintel\b|\barc\b/i],
  ['apple', /\bapple\b|^m\d( (pro|max|ultra))?$/i],
];

/** As it is given, or as the GPU's name or compute capability shows. */
export function vendorOf({ vendor, name = '', compute_capability }: GpuFields): Gpu['vendor'] | undefined {
  const byCapability = compute_capability?.startsWith('gfx') ? 'amd' : compute_capability && 'nvidia';
  return vendor ?? MAKERS.find(([, pattern]) => pattern.test(name))?.[0] ?? (byCapability || undefined);
}

/** The first GPU, but for a processor's own graphics that are listed before the one that is meant. */
function meantBy(said: GpuFields, gpus: readonly Gpu[]): Gpu | undefined {
  return (
    gpus.find(({ vendor }) => vendor === vendorOf(said)) ?? gpus.find(({ unified }) => unified === false) ?? gpus[0]
  );
}

function withGpu(detected: Machine, overrides: Overrides, said: GpuFields): GpuOverride[] {
  const gpus = detected.gpus ?? [];
  const meant = meantBy(said, gpus);
  const shown = overrides.gpus.map((override) => ({ ...override, hidden: false }));
  const seat = seatsOf(detected, { fields: {}, gpus: shown }).find((one) => one.detected === meant);
  const at = seat?.override ? shown.indexOf(seat.override) : -1;
  if (at >= 0) {
    return overrides.gpus.map((one, index) => (index === at ? { ...one, fields: { ...said, ...one.fields } } : one));
  }
  if (meant) return [...overrides.gpus, { card: cardOf(meant, gpus), hidden: false, fields: said }];
  const vendor = vendorOf(said) ?? 'nvidia';
  const fields = { name: 'GPU', ...said, vendor };
  return [...overrides.gpus, { card: null, beside: workingOf(vendor, gpus), hidden: false, fields }];
}

/** Field by field, a later declaration wins over an earlier one, and `overrides` over all. */
export function withDeclared(detected: Machine, overrides: Overrides, declarations: readonly Declared[]): Overrides {
  const fields = Object.assign({}, ...declarations.map((one) => one.fields), overrides.fields);
  const said: GpuFields = Object.assign({}, ...declarations.map((one) => one.gpu));
  return { fields, gpus: Object.keys(said).length > 0 ? withGpu(detected, overrides, said) : overrides.gpus };
}
