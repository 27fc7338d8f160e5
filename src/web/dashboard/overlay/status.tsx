import type { ReactNode } from 'react';
import { labelOf, type Names, UNKNOWN, workloadName } from '../../../core/dashboard/names.ts';
import type { Overlay } from '../../../core/data/overlay.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { groupBy } from '../../../core/lists.ts';
import { visible } from '../../../core/text.ts';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';
import { useNames } from '../data.ts';
import { type ChangeView, listed, type View } from '../view.ts';
import { approve, FOR_ADMINS, type Source } from './source.ts';

const MOST_PARTS = 8;

interface Props {
  source: Source;
  change: ChangeView;
  isOfEvals?: boolean;
}

type Part = [label: string, view: View];

function partsOf({ curves, evals: { evals } }: Overlay, names: Names, isOfEvals?: boolean): Part[] {
  const all = isOfEvals
    ? evals.map(({ model, precision, task }) => ({ model, precision, name: task, view: { task } }))
    : curves.series
        .filter(({ kind }) => kind === 'sweep')
        .map((one) => ({ ...one, name: workloadName(one, names), view: { seq: one.workload } }));
  return [
    ...groupBy<(typeof all)[number], string>(all, ({ model, view }) => JSON.stringify([model, view])).values(),
  ].map((same): Part => {
    const { model, name, view } = same[0] as (typeof all)[number];
    const prec = listed([...new Set(same.map(({ precision }) => precision ?? UNKNOWN))]);
    return [`${labelOf(names, 'model', model)} · ${name}`, { ...view, model, prec }];
  });
}

/** An overlay may be of another model than the chart's, so each of its own is a click away. */
function Parts({ overlay, change, isOfEvals }: Omit<Props, 'source'> & { overlay: Overlay }): ReactNode {
  const names = useNames().data;
  const parts = names ? partsOf(overlay, names, isOfEvals).slice(0, MOST_PARTS) : [];
  if (parts.length === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-3 text-muted text-xs leading-6">
      Show
      {parts.map(([label, view]) => (
        <button key={JSON.stringify(view)} type="button" className="link text-left" onClick={(): void => change(view)}>
          {label}
        </button>
      ))}
    </p>
  );
}

function leftOut({ left_out: { failed, older }, rejected: [first], rejected_count }: Overlay): string {
  const parts = [
    failed > 0 && `${formatCount(failed)} that failed`,
    older > 0 && `${formatCount(older)} older than their series' newest day`,
    first && `${formatCount(rejected_count)} that could not be read (${first.file}: ${first.reason})`,
  ].filter(Boolean);
  return parts.length > 0 ? `Left out: ${parts.join('; ')}.` : '';
}

function Words({ source: { name, held, query }, ...rest }: Props): ReactNode {
  if (held === 'mangled') return <p>This link's overlay is not a GitHub run, so it is left out.</p>;
  if (held === 'reader') return <p>{`This link overlays ${name}. ${FOR_ADMINS}`}</p>;
  if (held === 'unapproved') return <p>This link overlays {name}. The hub would fetch it with its GitHub token.</p>;
  if (query.error && !query.isFetching) return <Problem error={query.error} />;
  if (!query.data) return <p>Reading {visible(name)}…</p>;
  const [points, evals] = [query.data.curves.points.length, query.data.evals.evals.length];
  const counts = [(points > 0 || evals === 0) && plural(points, 'point'), evals > 0 && plural(evals, 'eval')];
  return (
    <>
      <p>
        <span className="font-medium">Overlay of {visible(name)}</span>
        <span className="text-muted">
          : {counts.filter(Boolean).join(' and ')}, not stored. {visible(leftOut(query.data))}
        </span>
      </p>
      <Parts overlay={query.data} {...rest} />
    </>
  );
}

export function OverlayStatus({ onRemove, ...props }: Props & { onRemove(): void }): ReactNode {
  const { held, address, query } = props.source;
  return (
    <div className="order-last flex min-w-0 flex-wrap max-lg:basis-full lg:order-first lg:max-w-2xl items-center gap-2 rounded-lg border border-edge border-dashed bg-panel px-3 py-2 text-[13px]">
      <div role="status" className="wrap-anywhere min-w-0 flex-1 basis-56">
        <Words {...props} />
      </div>
      {held === 'unapproved' && address && (
        <Button look="primary" onClick={(): void => approve(address)}>
          Fetch the run
        </Button>
      )}
      {!held && query.isError && !query.isFetching && (
        <Button onClick={(): void => void query.refetch()}>Try again</Button>
      )}
      <Button onClick={onRemove}>{query.isFetching ? 'Cancel' : 'Remove overlay'}</Button>
    </div>
  );
}
