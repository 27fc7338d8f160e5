// What a result took of its machine, worded once for the terminal and the page.

import { formatBytes, formatNumber, formatShare } from '../format.ts';
import { ceilingNote } from '../registry/ceiling-note.ts';
import type { Metered, Result } from '../result.ts';
import { isTimedKind } from '../run-spec.ts';
import { handicapOf } from '../verdicts/disturbed.ts';

export interface UsageFigure {
  title: string;
  /** What the figures are. */
  note: string;
  /** With its unit. Null where the result has none. */
  text(result: Result): string | null;
  /** What it was read from. */
  of?(result: Result): string | null;
}

const ENERGY: Record<NonNullable<Metered['energy']>, [name: string, meaning: string]> = {
  gpu: ['GPU', 'GPU energy is that of the GPUs that the engine used, without the rest of the machine.'],
  package: [
    'package',
    "Package energy is the processor's and that of any GPU on its chip, without the rest of the machine.",
  ],
};

const MEMORY: Record<NonNullable<Metered['memory']>, [name: string, meaning: string]> = {
  vram: ['VRAM', "VRAM is all that was in use on the engine's GPUs."],
  system: ['system', "System memory is unified, and holds other programs' too."],
  process: ['engine', 'Engine memory is what its processes held in RAM, mapped weights included.'],
};

const COUNTING: [name: string, meaning: string] = [
  'job',
  'Job memory is what the counting process held in RAM, Node included.',
];

const memoryOf = ({ kind, metered }: Result): [name: string, meaning: string] | null =>
  metered?.memory ? (kind === 'compute' ? COUNTING : MEMORY[metered.memory]) : null;

/** Three significant figures, however small: a batched token takes a few thousandths of a joule. */
const small = (value: number): string =>
  value < 1 ? value.toLocaleString('en-US', { maximumSignificantDigits: 3 }) : formatNumber(value);

const shown =
  (metric: string, format: (value: number) => string): UsageFigure['text'] =>
  ({ metrics }): string | null =>
    metrics[metric] === undefined ? null : format(metrics[metric]);

const energyOf = ({ metered }: Result): string | null => (metered?.energy ? ENERGY[metered.energy][0] : null);
const isOwn = ({ kind, pricing }: Result): boolean => pricing?.prices === 'own' && !isTimedKind(kind);

const joules = (value: number): string => `${small(value)} J`;

/** A timed job's energy, for each of what it did. */
function share(title: string, note: string, kind: string, done: string): UsageFigure {
  function text({ kind: own, metrics: { energy_j, [done]: count } }: Result): string | null {
    return own === kind && energy_j && count ? joules(energy_j / count) : null;
  }
  return { title, note, text, of: energyOf };
}

function cost(title: string, note: string, metric: string): UsageFigure {
  const text = shown(metric, (usd) => `$${small(usd)}`);
  return { title, note, text: (result): string | null => (isOwn(result) ? text(result) : null) };
}

const FIGURES: UsageFigure[] = [
  {
    title: 'Ceiling',
    note: 'share reached',
    text: shown('ceiling_share', formatShare),
    of: shown('ceiling_tok_s', (speed) => `of ${formatNumber(speed)} tok/s`),
  },
  { title: 'Energy/token', note: 'in and out', text: shown('measured_j_per_token', joules), of: energyOf },
  { title: 'Energy/output token', note: 'prompts included', text: shown('measured_j_per_output_token', joules) },
  share('Energy/count', 'of all the primes', 'compute', 'completed'),
  share('Energy/image', 'every stage', 'image', 'images'),
  { title: 'Power', note: 'mean', text: shown('mean_power_w', (watts) => `${formatNumber(watts)} W`) },
  {
    title: 'Peak memory',
    note: 'while measured',
    text: shown('peak_memory_bytes', formatBytes),
    of: (result): string | null => memoryOf(result)?.[0] ?? null,
  },
  cost('Cost/M tokens', 'in and out', 'usd_per_mtok_total'),
  cost('Cost/M output', 'prompts included', 'usd_per_mtok_output'),
];

/** The figures that any of these results has, and the results that have any. */
export function usageOf(results: readonly Result[]): { figures: UsageFigure[]; rows: Result[] } {
  const figures = FIGURES.filter(({ text }) => results.some((result) => text(result) !== null));
  return { figures, rows: results.filter((result) => figures.some(({ text }) => text(result) !== null)) };
}

/** What those figures rest on, each said once. */
export function usageNotes(results: readonly Result[]): string[] {
  const metered = results.flatMap((result) => result.metered ?? []);
  const notes = [
    ...metered.map(({ energy }) => energy && ENERGY[energy][1]),
    ...results.map((result) => memoryOf(result)?.[1]),
    metered.some(({ energy }) => energy === null) &&
      'Energy is left out where no power sensor could be read, or the work was too short for it.',
    results.some(isOwn) &&
      (results.findLast(isOwn)?.pricing?.own?.note ?? "Costs are by what the machine's owner paid."),
  ];
  return [...new Set(notes.filter((note) => typeof note === 'string'))];
}

/** A sentence for each lane with a ceiling, on its first such result. `names` are the lanes'. */
export function ceilingNotes(results: readonly Result[], names: readonly string[]): string[] {
  return names.flatMap((name, lane) => {
    const first = results.find((result) => result.lane === lane && ceilingNote(result) !== null);
    if (!first) return [];
    const handicap = handicapOf(first, { flags: [] });
    const but = handicap ? ` It was ${handicap}, though, so it may reach more.` : '';
    return `${names.length > 1 ? `${name}: ` : ''}${ceilingNote(first)}${but}`;
  });
}
