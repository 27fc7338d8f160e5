import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount, plural } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { formatElapsed, type TimedStanding } from '../../../core/verdicts/timed-standings.ts';
import { isStopped } from '../../run/lane.tsx';
import { LaneCard, LaneGrid } from '../../run/lane-card.tsx';
import { progressFigures } from '../../run/timed/progress.tsx';
import { type Ranking, rankingOf, Standings } from '../../run/timed/standings.tsx';
import type { LaneView, RunView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Problem } from '../../ui/states.tsx';
import type { Column } from '../../ui/table.tsx';
import { Repeats, repeatsOf } from './repeats.tsx';

const CHECKS: Record<string, string> = { known: 'Matches the known π(N)', machines: 'Matches the other machines' };

function Confirmed({ result }: { result: Result }): ReactNode {
  const words = CHECKS[String(result.details.checked)];
  return (
    <span className="text-muted text-xs">
      {words && <Check className="mr-1 inline size-3.5 text-good" />}
      {words ?? 'Not confirmed'}
    </span>
  );
}

const count = (title: string, note: string, metric: string): Column<TimedStanding> => ({
  title,
  note,
  cell: ({ result }): ReactNode => <Figure text={formatCount(result.metrics[metric])} />,
});

const COLUMNS: Column<TimedStanding>[] = [
  count('Threads', 'used', 'threads'),
  count('Primes', 'up to N', 'primes'),
  { title: 'Check', note: 'of the count', cell: ({ result }): ReactNode => <Confirmed result={result} /> },
];

function ComputeLane({ view, lane, ranking }: { view: RunView; lane: LaneView; ranking: Ranking }): ReactNode {
  const standing = ranking.of(lane);
  const result = standing?.result.status === 'ok' ? standing.result : undefined;
  const { primes, threads } = result?.metrics ?? {};
  const figures =
    isStopped(lane) || standing
      ? {
          Time: <Figure text={formatElapsed(standing?.elapsed ?? null)} />,
          [`Speed, ${ranking.unit}`]: <Figure text={ranking.paceOf(standing)} />,
        }
      : progressFigures(lane);
  const foot = result && primes !== undefined && (
    <>
      <span>
        {plural(primes, 'prime')}
        {threads !== undefined && `, on ${plural(threads, 'thread')}`}
      </span>
      <Confirmed result={result} />
    </>
  );
  return (
    <LaneCard {...{ view, lane, figures, foot }}>
      {lane.phase === 'failed' && lane.detail ? (
        <div className="p-4 text-[13px]">
          <Problem error={lane.detail} />
        </div>
      ) : (
        result && (
          <Repeats lane={lane} times={repeatsOf(result)} longest={Math.max(...view.results.flatMap(repeatsOf))} />
        )
      )}
    </LaneCard>
  );
}

export function ComputeAnswer({ view }: { view: RunView }): ReactNode {
  const ranking = rankingOf(view);
  return (
    <>
      <LaneGrid view={view}>
        {(lane): ReactNode => <ComputeLane key={lane.index} {...{ view, lane, ranking }} />}
      </LaneGrid>
      <Standings view={view} ranking={ranking} columns={COLUMNS} />
    </>
  );
}
