import { ArrowDown, ArrowUp, CircleAlert, CircleHelp, Equal, EqualNot, type LucideIcon, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change, ComparedPoint, PointVerdict, Verdict } from '../../../core/compare/comparison.ts';
import { formatPercent, formatRange, formatSide, VERDICT_LABELS } from '../../../core/compare/words.ts';
import { ABSENT, formatCount } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { visible } from '../../../core/text.ts';
import { Fold } from '../../ui/fold.tsx';
import { Pill } from '../../ui/pill.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { flagName } from '../flags.tsx';
import { deltaLine } from './deltas.ts';

const LOOKS: Record<PointVerdict | Verdict, [LucideIcon, string]> = {
  faster: [ArrowUp, 'text-good'],
  slower: [ArrowDown, 'text-bad'],
  same: [Equal, 'text-ink'],
  inconclusive: [CircleHelp, 'text-warn'],
  new_failures: [CircleAlert, 'text-bad'],
  incomplete: [CircleAlert, 'text-warn'],
  unlike: [EqualNot, 'text-muted'],
  not_comparable: [EqualNot, 'text-muted'],
  missing: [Minus, 'text-muted'],
  no_baseline: [Minus, 'text-muted'],
};

export function VerdictBadge({ verdict }: { verdict: PointVerdict | Verdict }): ReactNode {
  const [icon, tone] = LOOKS[verdict];
  return <Pill {...{ icon, tone }}>{VERDICT_LABELS[verdict]}</Pill>;
}

function ChangeCell({ change }: { change: Change | undefined }): ReactNode {
  if (!change) return <span className="text-muted">{ABSENT}</span>;
  return (
    <span className="block text-muted text-xs tabular-nums *:block">
      <span className={LOOKS[change.verdict][1]}>
        <span className="font-medium text-sm">{formatPercent(change.change_pct)}</span> {change.verdict}
      </span>
      <span>{formatRange(change)}</span>
      <span>
        {formatSide(change, 'a')} → {formatSide(change, 'b')}
      </span>
      {change.reason && <span className="whitespace-normal">{change.reason}</span>}
    </span>
  );
}

function Heading({ point, deltas, isWide }: { point: ComparedPoint; deltas: string; isWide: boolean }): ReactNode {
  const { name, verdict, reason, changes, doubts } = point;
  const flags = doubts.map(({ side, code }) => `${flagName(code)} in ${side.toUpperCase()}`);
  return (
    <div className={`space-y-1 ${isWide ? '' : 'sm:max-w-72'}`}>
      <div className="flex flex-wrap items-baseline gap-x-2.5 gap-y-1">
        <span className="wrap-anywhere min-w-16">{visible(name)}</span>
        <span className="flex self-center">
          <VerdictBadge verdict={verdict} />
        </span>
      </div>
      {deltas && <p className="font-normal text-xs tabular-nums">{deltas}</p>}
      {reason && changes.length > 0 && <p className="font-normal text-muted text-xs">{visible(reason)}</p>}
      {flags.length > 0 && <p className="font-normal text-muted text-xs">{flags.join(', ')}</p>}
    </div>
  );
}

interface Props {
  points: ComparedPoint[];
  /** Of both runs. */
  results: Result[];
}

function PointTable({ label: name, points, results }: Props & { label: string }): ReactNode {
  // The point with the most figures sets their order.
  const fullestFirst = points.toSorted((a, b) => b.changes.length - a.changes.length);
  const labels = new Set(fullestFirst.flatMap(({ changes }) => changes.map(({ label }) => label)));
  const columns = [...labels].map(
    (title): Column<ComparedPoint> => ({
      title,
      note: 'A to B',
      cell: ({ changes }): ReactNode => <ChangeCell change={changes.find(({ label }) => label === title)} />,
    }),
  );
  return (
    <Table
      label={name}
      heading={{
        title: 'Point',
        cell: (point): ReactNode => (
          <Heading point={point} deltas={deltaLine(point, results)} isWide={labels.size === 1} />
        ),
      }}
      columns={columns}
      rows={points}
      keyOf={({ a, b }): string => `${a} ${b}`}
      instead={({ changes, reason }): ReactNode =>
        changes.length === 0 && <span className="wrap-anywhere text-[13px] text-muted">{visible(reason ?? '')}</span>
      }
    />
  );
}

/** More rows than this with nothing to compare would push the run's own answer off the screen. */
const MOST_UNPAIRED = 2;

const isPaired = ({ a, b }: ComparedPoint): boolean => a !== null && b !== null;

export function ComparedPoints({ points, results }: Props): ReactNode {
  const unpaired = points.filter((point) => !isPaired(point));
  const isFolded = unpaired.length > MOST_UNPAIRED;
  const shown = isFolded ? points.filter(isPaired) : points;
  const unanswered = unpaired.filter((point) => point.unanswered).length;
  const failures = unanswered > 0 ? `; B failed or did not finish ${formatCount(unanswered)} of them` : '';
  return (
    <div className="divide-y">
      {shown.length > 0 && <PointTable label="Points against the baseline" points={shown} results={results} />}
      {isFolded && (
        <Fold summary={`${formatCount(unpaired.length)} points are in only one of the runs${failures}`}>
          <PointTable label="Points in only one run" points={unpaired} results={results} />
        </Fold>
      )}
    </div>
  );
}
