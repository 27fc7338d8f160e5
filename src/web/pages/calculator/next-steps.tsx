// What would put more bars on the chart.
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { isMet, LONG_WAIT_S, speedOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Series } from '../../../core/dashboard/curves.ts';
import { labelOf, UNKNOWN } from '../../../core/dashboard/names.ts';
import { groupBy } from '../../../core/lists.ts';
import { useCurves } from '../../dashboard/data.ts';
import type { Field } from '../../dashboard/field.ts';
import { pinnedOf } from '../../dashboard/slice-picker.tsx';
import { type ChangeView, listed, useView } from '../../dashboard/view.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { plainNumber } from '../../fields/amount.ts';
import type { Reckoning } from './reckoning.ts';

/** For a series with no price. Only an admin can say what a machine cost. */
export function SetCost({ series }: { series: Series }): ReactNode {
  if (!useIsAdmin() || series.machine_id === null || series.ownership) return <>Enter one under Your prices.</>;
  return (
    <>
      <Link to="/machine" search={{ id: series.machine_id }} className="link">
        Say what {series.machine ?? 'it'} cost
      </Link>
      , or enter an hourly price under Your prices.
    </>
  );
}

/** The precision that would add the most hardware. An H200 has no FP4, and a buyer would not think to look. */
function useMissing({ choice, curves, names }: Field): { precision: string; hardware: string[] } | undefined {
  const [view] = useView();
  const { kind, model, workload } = choice.slice;
  // As `useField` asks it, so nothing more is fetched.
  const slice = useCurves({ kind, model, workload, pool: view.pool === '1' || undefined });
  const here = new Set(curves.series.map(({ hardware }) => hardware));
  const absent = slice.isPlaceholderData
    ? []
    : (slice.data?.series.filter(({ hardware }) => !here.has(hardware)) ?? []);
  return [...groupBy(absent, ({ precision }) => precision ?? UNKNOWN)]
    .map(([precision, some]) => ({
      precision,
      hardware: [...new Set(some.map(({ hardware }) => labelOf(names, 'gpu', hardware)))].sort(),
    }))
    .sort((a, b) => b.hardware.length - a.hardware.length)[0];
}

export function NextSteps({ reckoning, change }: { reckoning: Reckoning; change: ChangeView }): ReactNode {
  const { field, asked, rows, bars, measure } = reckoning;
  const missing = useMissing(field);
  const unpriced = rows.filter(
    ({ series, quote }) => measure.needs === 'price' && series.origin === 'own' && isMet(quote) && !quote.rate.basis,
  );
  const isKeptWaiting = bars.some(({ doubts }) => doubts.some(({ code }) => code === 'long_wait'));
  const best = Math.max(0, ...rows.map(({ quote }) => speedOf(quote.reading, asked.statistic) ?? 0));
  const reachable = rows.some(({ quote }) => isMet(quote)) ? 0 : Math.floor(10 * best) / 10;
  return (
    <div className="space-y-1.5 px-4 pb-3 text-[13px] empty:hidden">
      {reachable > 0 && (
        <p>
          <button type="button" className="link" onClick={(): void => change({ target: `${reachable}` })}>
            Lower the target to {plainNumber(reachable)} tok/s
          </button>
        </p>
      )}
      {[...groupBy(unpriced, ({ series }) => series.price_key)].map(([key, [row]]) => (
        <p key={key}>
          {row?.place} has no price. {row && <SetCost series={row.series} />}
        </p>
      ))}
      {isKeptWaiting && (
        <p>
          Some bars rest on a point whose first token takes over {LONG_WAIT_S} s.{' '}
          <button type="button" className="link" onClick={(): void => change({ wait: `${LONG_WAIT_S}` })}>
            Leave such points out
          </button>
        </p>
      )}
      {missing && (
        <p>
          Measured only at another precision: {missing.hardware.join(', ')}.{' '}
          <button
            type="button"
            className="link"
            onClick={(): void =>
              change({ ...pinnedOf(field), prec: listed([...field.choice.precisions, missing.precision]) })
            }
          >
            Add {labelOf(field.names, 'precision', missing.precision)}
          </button>
        </p>
      )}
    </div>
  );
}
