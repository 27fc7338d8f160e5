import type { ReactNode } from 'react';
import { formatCount, formatMs, formatNumber, formatPortion } from '../../../../core/format.ts';
import type { Result } from '../../../../core/result.ts';
import type { Facts } from '../../../../core/run-facts.ts';
import { FactList } from '../../../ui/fact-list.tsx';
import { PANEL, Panel } from '../../../ui/panel.tsx';
import { intervalBasis, MetricFigure } from '../figures.tsx';

type Metrics = Result['metrics'];
type Format = (value: number) => string;

/** A line of one or more metrics, each with what it is. It is left out when none was measured. */
type Line = [name: string, format: Format, metrics: Record<string, string>];

const meanAndMost = (gauge: string): Line[2] => ({
  [`engine_mean_${gauge}`]: ' on average',
  [`engine_max_${gauge}`]: ' at most',
});

const ENGINE: Line[] = [
  ['Requests running', formatNumber, meanAndMost('running')],
  ['Requests queued', formatNumber, meanAndMost('queue')],
  ['KV cache in use', formatPortion, meanAndMost('kv_share')],
  ['Pre-emptions', formatCount, { engine_preemptions: '' }],
  ['Prefix cache hits', formatPortion, { engine_cache_hit_share: '' }],
  ['Prompt speed', formatNumber, { engine_prefill_tok_s: ' tok/s at the median' }],
  ['Generation speed', formatNumber, { engine_generation_tok_s: ' tok/s at the median' }],
];

const CLIENT: Line[] = [
  ['Lag', formatMs, { median_client_lag_ms: ' at the median', p99_client_lag_ms: ' at p99' }],
  ['Busy', formatPortion, { client_busy_share: ' of the time' }],
  ['Input length drift', formatNumber, { input_drift_pct: '% from what was asked' }],
  ['Requests sent again', formatCount, { resent: '' }],
];

const HEADLINE = {
  achieved_rate: 'Sent',
  output_throughput: 'Throughput',
  output_goodput: 'Goodput',
  request_goodput: 'Good requests',
  median_intvty: 'Median per user',
  median_ttft_ms: 'Median first token',
};

function factsOf(lines: Line[], metrics: Metrics): Facts {
  const facts = lines.map(([name, format, own]) => {
    const parts = Object.entries(own).flatMap(([metric, what]) => {
      const value = metrics[metric];
      return value === undefined ? [] : [format(value) + what];
    });
    return [name, parts.join(', ')];
  });
  return Object.fromEntries(facts.filter(([, text]) => text));
}

export function Headline({ result }: { result: Result }): ReactNode {
  const { completed, failed, good_share, median_sched_ttft_ms } = result.metrics;
  const shown = Object.entries(HEADLINE)
    .filter(([metric]) => result.metrics[metric] !== undefined)
    .map(([metric, name]) => {
      const isScheduled = metric === 'median_ttft_ms' && median_sched_ttft_ms !== undefined;
      return isScheduled ? { metric: 'median_sched_ttft_ms', name: 'Median wait, from due' } : { metric, name };
    });
  const basis = intervalBasis(
    [result],
    shown.map(({ metric }) => metric),
  );
  return (
    <div className={PANEL}>
      <dl className="grid grid-cols-[repeat(auto-fit,minmax(8rem,1fr))] gap-4 p-4">
        {shown.map(({ metric, name }) => (
          <div key={metric}>
            <dt className="text-muted text-xs">{name}</dt>
            <dd className="mt-0.5 font-semibold text-lg">
              <MetricFigure result={result} metric={metric} />
            </dd>
          </div>
        ))}
      </dl>
      <p className="border-t px-4 py-3 text-muted text-xs">
        Requests: {formatCount(completed)} completed, {formatCount(failed)} failed
        {good_share !== undefined && `, ${formatPortion(good_share)} within the SLO`}.
        {basis && ` Under a figure is its 95% interval, ${basis}.`}
      </p>
    </div>
  );
}

function Gauges({ title, facts, none }: { title: string; facts: Facts; none: ReactNode }): ReactNode {
  return (
    <FactList wide title={title} facts={facts}>
      {Object.keys(facts).length === 0 && <p className="text-muted leading-relaxed">{none}</p>}
    </FactList>
  );
}

/** Where the time went, by the engine's own account and by Pitwall's. */
export function Instruments({ result: { metrics } }: { result: Result }): ReactNode {
  return (
    <Panel title="Engine and client">
      <div className="grid gap-x-8 gap-y-6 p-4 md:grid-cols-2">
        <Gauges
          title="By the engine's own count"
          facts={factsOf(ENGINE, metrics)}
          none={
            <>
              It reported nothing. vLLM publishes such figures, as do llama-server with <code>--metrics</code> and
              SGLang with <code>--enable-metrics</code>.
            </>
          }
        />
        <Gauges
          title="Pitwall itself"
          facts={factsOf(CLIENT, metrics)}
          none="Its own lag was not recorded with this point."
        />
      </div>
    </Panel>
  );
}
