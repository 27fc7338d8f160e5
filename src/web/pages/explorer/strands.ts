// Turns the chosen series into the curves to draw, each with a look that no other has.
import type { Point } from '../../../core/dashboard/curves.ts';
import type { Edition } from '../../../core/dashboard/editions.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { contrasting } from '../../../core/dashboard/palette.ts';
import { dashesOf } from '../../../core/strokes.ts';
import type { Member } from '../../dashboard/cast.ts';
import { withOwnDashes } from '../../dashboard/dashes.ts';
import type { Theme } from '../../shell/theme.ts';
import { isOffloaded } from './facets.ts';
import { type Strand, tagsOf } from './traces.ts';

const withOwnColors = (members: readonly Member[], theme: Theme): Member[] =>
  members.map((member, at) => ({ ...member, look: { ...member.look, color: contrasting(at, theme) } }));

interface Context {
  names: Names;
  theme: Theme;
  isHighContrast: boolean;
}

export function strandsOf(
  members: readonly Member[],
  points: ReadonlyMap<string, readonly Point[]>,
  { names, theme, isHighContrast }: Context,
): Strand[] {
  const tags = tagsOf(
    members.map(({ series }) => series),
    names,
  );
  return withOwnDashes(isHighContrast ? withOwnColors(members, theme) : members).map((member) => {
    const { key } = member.series;
    return { ...member, id: key, tag: tags.get(key) ?? member.label, points: points.get(key) ?? [] };
  });
}

/** One series on several dates. The dash now tells the date, and the newest is solid. */
export function acrossDates(strand: Strand, editions: readonly Edition[], isAlone: boolean): Strand[] {
  return editions.map(({ date, run_id, points }, at) => {
    const day = date ?? 'undated';
    const when = editions.filter((other) => other.date === date).length > 1 ? `${day} (${run_id})` : day;
    return {
      ...{ ...strand, id: `${strand.id} ${when}`, points },
      ...{ label: `${strand.label} · ${when}`, tag: isAlone ? when : `${strand.tag} ${when}` },
      look: { ...strand.look, dashes: dashesOf(editions.length - 1 - at) },
    };
  });
}

/** A series that was measured with and without offloading its KV cache, as two curves. */
export function apartByOffload(strand: Strand): Strand[] {
  const offloaded = strand.points.filter(isOffloaded);
  if (offloaded.length === 0) return [strand];
  const rest = strand.points.filter((point) => !isOffloaded(point));
  const part = 'offloaded';
  const words = { id: `${strand.id} ${part}`, label: `${strand.label} · ${part}`, tag: `${strand.tag} ${part}`, part };
  const dashed = (at: number): Strand['look'] => ({ ...strand.look, dashes: dashesOf(at) });
  const both = [
    { ...strand, points: rest, look: dashed(0) },
    { ...strand, ...words, points: offloaded, look: dashed(2) },
  ];
  return both.filter(({ points }) => points.length > 0);
}
