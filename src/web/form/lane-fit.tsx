import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatBytes, formatCount, plural } from '../../core/format.ts';
import { useFit } from '../data/fit.ts';
import { useHubBusy } from '../data/live.ts';
import { type Choice, isLoadedHere, laneOf } from '../fleet/engines.ts';
import { FitBadge } from '../ui/fit-badge.tsx';
import { useOverdue } from '../ui/overdue.ts';
import type { Room } from './room.ts';

/** Whether a model fits with the room that its run would take. Nothing where that cannot be told. */
export function LaneFit({ choice, room, terse }: { choice: Choice; room: Room; terse?: boolean }): ReactNode {
  // Reading a model's header would disturb an engine that is being timed.
  const options = { speed: false, paused: useHubBusy() };
  const asked = isLoadedHere(choice.engine) ? { ...laneOf(choice), ...room } : {};
  const trained = useFit(asked, options).data?.model.trained_context;
  // These engines give a model no more context than it was trained for.
  const question = trained && trained < room.context ? { ...asked, context: trained } : asked;
  const { data: report, isPlaceholderData } = useFit(question, options);
  const stale = useOverdue(isPlaceholderData, report);
  const fit = report?.machines[0];
  if (!fit || (isPlaceholderData && options.paused)) return null;
  const { context, streams } = report.settings;
  const work = streams > 1 ? `${plural(streams, 'stream')} of ${formatCount(context)}` : formatCount(context);
  const needs = `It needs about ${formatBytes(fit.peak_bytes)}, and ${formatBytes(fit.usable_bytes)} is usable.`;
  // Its API does not say how many that is.
  const queues =
    choice.engine.kind === 'ollama' && streams > 1
      ? ' Ollama makes room for only OLLAMA_NUM_PARALLEL streams, and queues the rest.'
      : '';
  return (
    <Link
      to="/fit"
      search={question}
      title={needs + queues}
      aria-busy={stale}
      className="stale-fades inline-flex h-6 shrink-0 items-center gap-2 rounded text-muted text-xs tabular-nums hover:text-ink"
    >
      <FitBadge label={fit.label} />{' '}
      <span className={terse ? 'sr-only' : undefined}>
        {report.basis === 'size' ? 'by its size alone' : `at ${work} tokens`}
      </span>
    </Link>
  );
}
