import type { ReactNode } from 'react';
import { formatCount, formatEstimate, formatMs, formatNumber, plural } from '../../../core/format.ts';
import { engineName } from '../../../core/lane-names.ts';
import type { Standing } from '../../../core/standings.ts';
import { isCrowded } from '../../../core/strokes.ts';
import { visible } from '../../../core/text.ts';
import { FleetHead } from '../../run/fleet-head.tsx';
import { isStopped, LaneName, LanePhase } from '../../run/lane.tsx';
import { hasFlag, type LaneView, type RunView, useStreaming } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { useInView } from '../../ui/in-view.ts';
import { PANEL } from '../../ui/panel.tsx';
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

function Head({ lane }: { lane: LaneView }): ReactNode {
  const facts = [lane.framework, engineName(lane.engine), lane.precision, lane.hardware].filter(Boolean).join(' · ');
  return (
    <>
      <h2 className="font-semibold">
        <LaneName lane={lane} />
      </h2>
      <p className="mt-0.5 truncate text-muted text-xs" title={visible(facts)}>
        {visible(facts)}
      </p>
    </>
  );
}

interface Props {
  view: RunView;
  lane: LaneView;
  standing: Standing | undefined;
  /** The most tokens that a reply may have. */
  limit: number;
}

export function LaneCard({ view, lane: outline, standing, limit }: Props): ReactNode {
  const [ref, inView] = useInView();
  const lane = useStreaming(view, outline, inView || !isCrowded(view.lanes));
  const stopped = isStopped(lane);
  const { speed, ttft, ttftUnit, tokens, rough, basis } =
    stopped || lane.phase === null ? finalReading(standing) : liveReading(lane);
  return (
    <article
      ref={ref}
      aria-label={lane.name}
      className={`${PANEL} row-span-5 grid grid-cols-1 grid-rows-subgrid gap-0`}
    >
      <div className="px-4 pt-3.5">
        {lane.seat ? <FleetHead run={view.run} lane={lane} seat={lane.seat} /> : <Head lane={lane} />}
      </div>
      <dl className="grid grid-cols-2 gap-3 px-4 py-4 [&_dd]:font-semibold [&_dd]:text-2xl [&_dd]:tracking-tight sm:[&_dd]:text-3xl [&_dt]:mb-0.5 [&_dt]:text-muted [&_dt]:text-xs">
        <div>
          <dt>Generation</dt>
          <dd>
            <Figure text={speed} unit="tok/s" rough={rough} />
          </dd>
        </div>
        <div>
          <dt>Time to first token</dt>
          <dd>
            <Figure text={ttft} unit={ttftUnit} />
          </dd>
        </div>
      </dl>
      <div className="px-4 pb-3.5">
        <LanePhase lane={lane} />
      </div>
      <div className="border-y">
        {lane.phase === 'failed' && lane.detail ? (
          <div className="p-4 text-[13px]">
            <Problem error={lane.detail} />
          </div>
        ) : lane.synthetic ? (
          <TokenCounter tokens={tokens} rough={rough} limit={limit} color={lane.color} />
        ) : (
          <Reply lane={lane} isTall={lane.seat !== undefined && !isCrowded(view.lanes)} />
        )}
      </div>
      <p className="flex h-9 items-center justify-between gap-3 px-4 text-muted text-xs tabular-nums">
        <span>{basis}</span>
        {tokens !== null && !lane.synthetic && (
          <span>{`${rough ? '≈' : ''}${formatCount(tokens)} of ${plural(limit, 'token')}`}</span>
        )}
      </p>
    </article>
  );
}
