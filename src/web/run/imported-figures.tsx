// The figures of a race that another tool ran. They were taken its way and have no spread, so nothing is ranked.
import type { ReactNode } from 'react';
import { formatCount, formatMs, formatNumber } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import { visible } from '../../core/text.ts';
import { isTimedResult, workOf } from '../../core/timed-work.ts';
import { Figure } from '../ui/figure.tsx';
import { PANEL } from '../ui/panel.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { distinctFlags, FlagList } from './flags.tsx';
import { whyNoFigures } from './status.tsx';

const FIGURES: [metric: string, title: string, note: string, format: typeof formatMs][] = [
  ['mean_ttft_ms', 'First token', 'from sending', formatMs],
  ['mean_intvty', 'Generation', 'tokens a second', formatNumber],
  ['words_per_s', 'Generation', 'words a second', formatNumber],
  ['output_words', 'Reply', 'words', formatCount],
  ['mean_e2el_ms', 'Total', 'whole reply', formatMs],
  ['primes', 'Primes', 'found', formatCount],
  ['primes_per_s', 'Speed', 'primes a second', formatCount],
  ['images', 'Images', 'made', formatCount],
  ['images_per_min', 'Speed', 'images a minute', formatNumber],
  ['elapsed_ms', 'Time', 'as it was saved', formatMs],
];

const whoseOf = ({ label, machine, hardware }: Result): string => visible(label ?? machine ?? hardware ?? 'Unnamed');

function Lane({ result }: { result: Result }): ReactNode {
  const work = [result.model_raw, isTimedResult(result) && workOf(result), result.framework_raw];
  return (
    <>
      <span className="wrap-anywhere">{whoseOf(result)}</span>
      <span className="wrap-anywhere block font-normal text-muted text-xs">
        {visible(work.filter(Boolean).join(' · '))}
      </span>
    </>
  );
}

/** Nothing for sweeps and evals, which have their charts. */
export function ImportedFigures({ results }: { results: readonly Result[] }): ReactNode {
  const rows = results
    .filter((result) => result.kind === 'race' || isTimedResult(result))
    .sort((a, b) => a.lane - b.lane);
  if (rows.length === 0) return null;
  const columns = FIGURES.filter(([metric]) => rows.some(({ metrics }) => metric in metrics)).map(
    ([metric, title, note, format]): Column<Result> => ({
      title,
      note,
      cell: ({ metrics }): ReactNode => <Figure text={format(metrics[metric])} />,
    }),
  );
  const finishers = rows.filter(({ status }) => status === 'ok').length;
  const flags = distinctFlags(rows).map(({ flag, raisedBy }) => ({
    ...flag,
    scope: raisedBy.length === finishers ? '' : ` (${raisedBy.map(whoseOf).join(', ')})`,
  }));
  return (
    <>
      <div className={PANEL}>
        <Table
          label="Figures of the imported run"
          heading={{ title: 'Machine', cell: (result): ReactNode => <Lane result={result} /> }}
          {...{ columns, rows }}
          keyOf={({ id }): string => id}
          instead={whyNoFigures}
        />
      </div>
      <FlagList label="Flags on the imported run" flags={flags} />
    </>
  );
}
