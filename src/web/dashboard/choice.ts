// Which model, workload and precisions a link means, or the nearest that have results.
import type { Catalog, Curves, Slice } from '../../core/dashboard/curves.ts';
import { entryOf, type Names, UNKNOWN } from '../../core/dashboard/names.ts';
import { groupBy } from '../../core/lists.ts';
import { listOf, type View } from './view.ts';

export interface Choice {
  slice: Slice;
  precisions: string[];
  /** What the link asked for that has no results, in words. */
  missed: string[];
}

/** A category of the user's own comes right after the default one. */
const RANKS = new Map([
  ['default', 0],
  ['experimental', 2],
  ['deprecated', 3],
]);

const sizeOf = ({ own, imported }: Slice): number => own + imported;

/** A link may have a display name or an alias where a key belongs. */
export function isCalled(model: string, asked: string, names: Names): boolean {
  const { display_name, label, aliases = [] } = entryOf(names, 'model', model) ?? {};
  return [model, display_name, label, ...aliases].some((name) => name?.toLowerCase() === asked.trim().toLowerCase());
}

/** The best known model, at its most measured workload. */
export function likeliest(slices: readonly Slice[], names: Names): Slice | undefined {
  const rankOf = ({ model }: Slice): number => {
    const entry = entryOf(names, 'model', model);
    return entry ? (RANKS.get(entry.category ?? 'experimental') ?? 1) : RANKS.size + 1;
  };
  const isUsual = ({ workload }: Slice): number => Number(workload === '8k1k');
  return slices.toSorted((a, b) => rankOf(a) - rankOf(b) || isUsual(b) - isUsual(a) || sizeOf(b) - sizeOf(a))[0];
}

/** The most measured first. */
export function precisionsOf({ precisions }: Slice): string[] {
  return Object.entries(precisions)
    .sort(([, a], [, b]) => b - a)
    .map(([key]) => key);
}

/** With nothing asked, the user's latest sweep. Null where there are no results of this kind. */
export function choose(view: View, catalog: Catalog, names: Names, kind = 'sweep'): Choice | null {
  const slices = catalog.slices.filter((slice) => slice.kind === kind);
  const swept = catalog.latest_sweep?.series.filter((series) => series.kind === kind) ?? [];
  const missed: string[] = [];
  function narrow(
    among: Slice[],
    asked: string | undefined,
    matches: (slice: Slice) => boolean,
    what: string,
  ): Slice[] {
    const some = asked ? among.filter(matches) : [];
    if (asked && some.length === 0) missed.push(`${what} ${asked}`);
    return some;
  }
  const or = (...options: Slice[][]): Slice[] => options.find(({ length }) => length > 0) ?? [];

  const exact = slices.filter(({ model }) => model === view.model);
  const named = or(
    exact,
    narrow(slices, view.model, ({ model }) => isCalled(model, view.model ?? '', names), 'model'),
  );
  const isAsked = ({ workload }: Slice): boolean => workload === view.seq?.toLowerCase().replace('k/', 'k');
  const having = or(slices.filter(isAsked), slices);
  const ofModel = or(
    named,
    having.filter(({ model }) => model === swept[0]?.model),
    having,
  );
  const asked = narrow(ofModel, view.seq, isAsked, 'workload');
  const sweptHere = (slice: Slice): typeof swept =>
    swept.filter(({ model, workload }) => model === slice.model && workload === slice.workload);
  const slice = likeliest(
    or(
      asked,
      ofModel.filter((one) => sweptHere(one).length > 0),
      ofModel,
    ),
    names,
  );
  if (!slice) return null;

  const offered = precisionsOf(slice);
  const wanted = listOf(view.prec?.toLowerCase());
  missed.push(...wanted.filter((one) => !offered.includes(one)).map((one) => `precision ${one}`));
  const options = [
    offered.filter((one) => wanted.includes(one)),
    offered.filter((one) => sweptHere(slice).some(({ precision }) => (precision ?? UNKNOWN) === one)),
    offered.includes('fp4') ? ['fp4'] : offered.slice(0, 1),
  ];
  return { slice, precisions: options.find(({ length }) => length > 0) ?? [], missed };
}

/** With a slice, or a precision, for whatever only the overlay has. */
export function widened(catalog: Catalog, { series, points }: Curves): Catalog {
  const keyOf = ({ kind, workload, model }: Pick<Slice, 'kind' | 'workload' | 'model'>): string =>
    `${kind} ${workload} ${model}`;
  const slices = new Map(catalog.slices.map((slice) => [keyOf(slice), slice]));
  const counts = groupBy(points, (point) => point.series);
  for (const one of series) {
    const { kind, model, workload, isl, osl } = one;
    const blank = { kind, model, workload, isl, osl, precisions: {}, own: 0, imported: 0, latest: null };
    const slice: Slice = slices.get(keyOf(one)) ?? blank;
    const precision = one.precision ?? UNKNOWN;
    const count = (new Map(Object.entries(slice.precisions)).get(precision) ?? 0) + (counts.get(one.key)?.length ?? 0);
    slices.set(keyOf(one), { ...slice, precisions: { ...slice.precisions, [precision]: count } });
  }
  return { ...catalog, slices: [...slices.values()] };
}
