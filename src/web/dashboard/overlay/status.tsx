import type { ReactNode } from 'react';
import { groupBy } from '../../../core/dashboard/editions.ts';
import { labelOf, UNKNOWN, workloadName } from '../../../core/dashboard/names.ts';
import type { Overlay } from '../../../core/data/overlay.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';
import { useNames } from '../data.ts';
import { type ChangeView, listed } from '../view.ts';
import { approve, FOR_ADMINS, type Source } from './source.ts';

const MOST_SLICES = 8;

/** An overlay may be of another model than the chart's, so each of its own is a click away. */
function Slices({ overlay, change }: { overlay: Overlay; change: ChangeView }): ReactNode {
  const names = useNames().data;
  const sweeps = overlay.curves.series.filter(({ kind }) => kind === 'sweep');
  const slices = [...groupBy(sweeps, ({ model, workload }) => `${workload} ${model}`)].slice(0, MOST_SLICES);
  if (!names || slices.length === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-3 text-muted text-xs leading-6">
      Show
      {slices.map(([key, [first, ...rest]]) => {
        if (!first) return null;
        const prec = listed([...new Set([first, ...rest].map(({ precision }) => precision ?? UNKNOWN))]);
        const show = (): void => change({ model: first.model, seq: first.workload, prec });
        return (
          <button key={key} type="button" className="cursor-pointer text-left text-link underline" onClick={show}>
            {labelOf(names, 'model', first.model)} · {workloadName(first, names)}
          </button>
        );
      })}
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

function Words({ source: { name, held, query }, change }: { source: Source; change: ChangeView }): ReactNode {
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
      <Slices overlay={query.data} change={change} />
    </>
  );
}

interface Props {
  source: Source;
  change: ChangeView;
  onRemove(): void;
}

export function OverlayStatus({ source, change, onRemove }: Props): ReactNode {
  const { held, address, query } = source;
  return (
    <div className="order-last flex min-w-0 flex-wrap max-lg:basis-full lg:order-first lg:max-w-2xl items-center gap-2 rounded-lg border border-edge border-dashed bg-panel px-3 py-2 text-[13px]">
      <div role="status" className="wrap-anywhere min-w-0 flex-1 basis-56">
        <Words source={source} change={change} />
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
