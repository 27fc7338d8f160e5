import type { ReactNode } from 'react';
import { formatCount, formatEstimate, formatMs, formatNumber, plural } from '../../../core/format.ts';
import { isCrowded } from '../../../core/strokes.ts';
import type { Standing } from '../../../core/verdicts/standings.ts';
import { isStopped } from '../../run/lane.tsx';
import { LaneCard } from '../../run/lane-card.tsx';
import { hasFlag, type LaneView, type RunView, useStreaming } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { useInView } from '../../ui/in-view.ts';
import { Problem } from '../../ui/states.tsx';
import { Reply } from './reply.tsx';
import { TokenCounter } from './token-counter.tsx';

interface Reading {
  speed: string;
  ttft: string;
  ttftUnit?: string;
  tokens: number | null;
  /** The tokens were not counted by the engine. */
  rough: boolean;
  /** What the figures are of. */
  basis: string;
}

function liveReading({ tok_s, ttft_ms, tokens, tokens_exact }: LaneView): Reading {
  const started = ttft_ms !== null;
  return {
    speed: formatNumber(tok_s),
    ttft: formatMs(ttft_ms),
    tokens: started ? tokens : null,
    rough: !tokens_exact,
    basis: started ? 'This request' : '',
  };
}

/** The same figures as in the ranked table, so that the page never gives two answers. */
function finalReading(standing: Standing | undefined): Reading {
  const result = standing?.result.status === 'ok' ? standing.result : undefined;
  const length = result?.isl ? ` of ${plural(result.isl, 'token')}` : '';
  return {
    speed: formatEstimate(standing?.generation.estimate ?? null),
    ttft: formatEstimate(standing?.prompt.estimate ?? null),
    ttftUnit: 'ms',
    tokens: result?.metrics.mean_output_tokens ?? null,
    rough: result !== undefined && hasFlag(result, 'tokens_estimated'),
    basis: result?.metrics.completed ? `Mean of ${plural(result.metrics.completed, 'request')}${length}` : '',
  };
}

interface Props {
  view: RunView;
  lane: LaneView;
  standing: Standing | undefined;
  /** The most tokens that a reply may have. */
  limit: number;
}

export function RaceLane({ view, lane: outline, standing, limit }: Props): ReactNode {
  const [ref, inView] = useInView();
  const lane = useStreaming(view, outline, inView || !isCrowded(view.lanes));
  const stopped = isStopped(lane);
  const { speed, ttft, ttftUnit, tokens, rough, basis } =
    stopped || lane.phase === null ? finalReading(standing) : liveReading(lane);
  const figures = {
    Generation: <Figure text={speed} unit="tok/s" rough={rough} />,
    'Time to first token': <Figure text={ttft} unit={ttftUnit} />,
  };
  const foot = (
    <>
      <span>{basis}</span>
      {tokens !== null && !lane.synthetic && (
        <span>{`${rough ? '≈' : ''}${formatCount(tokens)} of ${plural(limit, 'token')}`}</span>
      )}
    </>
  );
  return (
    <LaneCard {...{ ref, view, lane, figures, foot }}>
      {lane.phase === 'failed' && lane.detail ? (
        <div className="p-4 text-[13px]">
          <Problem error={lane.detail} />
        </div>
      ) : lane.synthetic ? (
        <TokenCounter tokens={tokens} rough={rough} limit={limit} color={lane.color} />
      ) : (
        <Reply
          lane={lane}
          isPruned={view.run.pruned_at !== undefined}
          isTall={lane.seat !== undefined && !isCrowded(view.lanes)}
        />
      )}
    </LaneCard>
  );
}
