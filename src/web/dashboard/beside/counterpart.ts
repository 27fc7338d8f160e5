// The published results that are nearest to a chart of the user's own.
import type { Slice } from '../../../core/dashboard/curves.ts';
import { likeliest, precisionsOf } from '../choice.ts';
import type { Field } from '../field.ts';
import { listed, type View } from '../view.ts';

type Chart = Pick<Field, 'catalog' | 'names' | 'choice' | 'curves'>;

/** What a link said of the chart before, which would hide the new one's series. */
const FORGOTTEN: View = Object.fromEntries(
  'series point step date dates run page zoom gpus tp split offload apart'.split(' ').map((name) => [name, undefined]),
);

export const publishedSlices = ({ catalog }: Pick<Field, 'catalog'>): Slice[] =>
  catalog.slices.filter(({ kind, imported, from_tools = 0 }) => kind === 'sweep' && imported > from_tools);

/** Of the same model where there is one, and then of the same workload. */
export function nearestSlice(slices: readonly Slice[], { choice, names }: Chart): Slice | undefined {
  const likeness = ({ model, workload }: Slice): number =>
    2 * Number(model === choice.slice.model) + Number(workload === choice.slice.workload);
  const most = Math.max(...slices.map(likeness));
  return likeliest(
    slices.filter((slice) => likeness(slice) === most),
    names,
  );
}

/** The link's change that shows a published slice, and keeps the user's series that are drawn now. */
export function besideView(slice: Slice, { choice, curves }: Chart, precision?: string): View {
  const own = curves.series.filter(({ origin }) => origin === 'own');
  const isSame = slice.model === choice.slice.model && slice.workload === choice.slice.workload;
  // A slice counts the user's results too. A precision with more than all of those is surely published, even a chosen
  // one, whose published curves the link's run may hide.
  const sure = precisionsOf(slice).filter((one) => (slice.precisions[one] ?? 0) > slice.own + (slice.from_tools ?? 0));
  const offered =
    sure.length > 0 ? sure : precisionsOf(slice).filter((one) => !isSame || !choice.precisions.includes(one));
  const liked = [precision, ...own.map((series) => series.precision), 'fp4'].find(
    (one) => one && offered.includes(one),
  );
  const prec = precision ?? liked ?? offered[0];
  return { model: slice.model, seq: slice.workload, prec, mine: listed(own.map(({ key }) => key)), ...FORGOTTEN };
}
