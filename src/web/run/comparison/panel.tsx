import { Link } from '@tanstack/react-router';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDifference } from '../../../core/compare/words.ts';
import type { Run } from '../../../core/run.ts';
import { runNoun } from '../../../core/run-nouns.ts';
import { visible } from '../../../core/text.ts';
import { hasStatus } from '../../data/http.ts';
import { ImportedRunError } from '../../data/queries.ts';
import { buttonStyle } from '../../ui/button.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Empty, Pending } from '../../ui/states.tsx';
import { formatTime } from '../../ui/time.ts';
import { Imported } from '../imported.tsx';
import { runLink, stateLink } from '../link.ts';
import type { Baseline } from './baseline.ts';
import { AnyModel, CopyMarkdown, Threshold } from './controls.tsx';
import { ComparedPoints, VerdictBadge } from './points.tsx';

function Gone({ run, imported }: { run: Run; imported?: string }): ReactNode {
  const stop = (
    <Link {...stateLink(run, { against: undefined })} className={buttonStyle()}>
      Stop comparing with it
    </Link>
  );
  if (imported) {
    const command = `pitwall compare ${imported} ${run.id}`;
    return <Imported title="The run to compare with was imported from another tool" command={command} action={stop} />;
  }
  return (
    <Empty icon={SearchX} title="The run to compare with is not in the store" actions={stop}>
      It may have been deleted, or the link may be for another hub.
    </Empty>
  );
}

export function ComparisonPanel({ run, baseline }: { run: Run; baseline: Baseline }): ReactNode {
  const { isPinned, query, compared } = baseline;
  if (hasStatus(query.error, 404)) return <Gone run={run} />;
  if (query.error instanceof ImportedRunError) return <Gone run={run} imported={query.error.id} />;
  if (!compared) return <Pending what="The run to compare with" query={query} />;
  const { run: other, comparison, hasOtherModel, results } = compared;
  const { verdict, summary, points, differences, notes } = comparison;
  const isComparable = verdict !== 'not_comparable';
  const sides = (
    <>
      A is{' '}
      <Link {...runLink(other)} className="link">
        the {runNoun(other.kind)} of {formatTime(other.started_at)}
      </Link>
      {`${other.label ? ` (${visible(other.label)})` : ''}, and B is this ${runNoun(run.kind)}`}
    </>
  );
  const remarks = [
    points.some(({ changes }) => changes.length > 0) && 'Under each change is its 95% interval.',
    differences.length > 0 && `From A to B: ${differences.map(formatDifference).join('; ')}.`,
    ...notes,
  ].filter(Boolean);
  return (
    <Panel title={isPinned ? 'Against the baseline' : 'Against another run'} aside={sides}>
      <div className="flex items-start gap-x-3 gap-y-2 px-4 py-3.5 max-sm:flex-col">
        <VerdictBadge verdict={verdict} />
        <p role="status" className="wrap-anywhere leading-6 sm:text-[15px]">
          {visible(summary)}
        </p>
      </div>
      {isComparable && (
        <div className="border-t">
          <ComparedPoints points={points} results={results} />
        </div>
      )}
      {(isComparable || hasOtherModel) && (
        <div className="flex flex-wrap items-center gap-x-5 gap-y-3 border-t px-4 py-3 text-[13px]">
          {isComparable && <p className="min-w-0 flex-1 basis-80 text-muted text-xs">{visible(remarks.join(' '))}</p>}
          {hasOtherModel && <AnyModel run={run} against={other.id} />}
          {isComparable && (
            <>
              <Threshold run={run} against={other.id} percent={comparison.threshold_pct} />
              <CopyMarkdown comparison={comparison} />
            </>
          )}
        </div>
      )}
    </Panel>
  );
}
