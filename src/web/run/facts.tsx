import type { ReactNode } from 'react';
import { DEFAULT_PROMPT } from '../../core/defaults.ts';
import { ABSENT, formatBytes, formatCount, plural } from '../../core/format.ts';
import { engineName } from '../../core/lane-names.ts';
import type { Run } from '../../core/run.ts';
import type { Spec } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';
import { Panel } from '../ui/panel.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { formatCounts } from './describe.ts';
import { LaneName } from './lane.tsx';
import { type LaneView, lastResult, type RunView } from './view.ts';

/** A null value is unknown, and shows as a dash. */
type Facts = Record<string, string | null | undefined>;

function machineFacts({ machine, pitwall_version, method }: Run): Facts {
  return {
    Name: machine.name,
    System: `${machine.os}, ${machine.arch}`,
    CPU: machine.cpu,
    Cores: formatCount(machine.cores),
    Memory: formatBytes(machine.memory_bytes),
    GPUs: machine.gpus && (machine.gpus.map(({ name }) => name).join(', ') || 'None'),
    Pitwall: pitwall_version,
    Method: method,
  };
}

function settingFacts(spec: Spec): Facts {
  const work: Facts =
    spec.kind === 'race'
      ? {
          Input: spec.isl.length > 0 ? `${formatCounts(spec.isl)} tokens` : 'A written prompt',
          Output: `Up to ${plural(spec.max_tokens, 'token')}`,
        }
      : {
          Input: plural(spec.isl, 'token'),
          Output: plural(spec.osl, 'token'),
          Requests: spec.requests === null ? 'Scaled with concurrency' : `${formatCount(spec.requests)} per point`,
        };
  return {
    ...work,
    Repeats: formatCount(spec.repeat),
    'Warm-up': spec.warmup === null ? 'One request per stream' : plural(spec.warmup, 'request'),
    Temperature: String(spec.temperature),
    Seed: spec.seed === null ? 'Not fixed' : String(spec.seed),
    API: spec.api,
  };
}

function laneFacts(lane: LaneView, spec: Spec): Facts {
  const result = lastResult(lane.results);
  const engine = result?.engine;
  return {
    Model: result?.model_raw ?? spec.lanes[lane.index]?.model,
    Engine: lane.framework ? `${lane.framework} (${engineName(lane.engine)})` : engineName(lane.engine),
    Version: engine?.version,
    Backend: engine?.backend,
    Hardware: lane.hardware,
    Quantisation: lane.precision,
    Context: engine?.context ? plural(engine.context, 'token') : null,
    Digest: result?.model_digest,
  };
}

function FactList({ title, facts }: { title: ReactNode; facts: Facts }): ReactNode {
  return (
    <div className="min-w-0">
      <h3 className="mb-2 font-medium">{title}</h3>
      <dl className="grid grid-cols-[6rem_1fr] gap-x-3 gap-y-1">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value ? visible(value) : ABSENT}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** All that is needed to judge a run's figures, or to get them again. */
export function RunFacts({ view: { run, lanes } }: { view: RunView }): ReactNode {
  const { spec } = run;
  return (
    <Panel title="What was measured" aside={`Run ${run.id}`}>
      <div className="grid gap-x-8 gap-y-6 p-4 text-[13px] sm:grid-cols-2 lg:grid-cols-3">
        {lanes.map((lane) => (
          <FactList key={lane.index} title={<LaneName lane={lane} />} facts={laneFacts(lane, spec)} />
        ))}
        <FactList title="Where Pitwall ran" facts={machineFacts(run)} />
        <FactList title="Settings" facts={settingFacts(spec)} />
        {spec.kind === 'race' && spec.isl.length === 0 && (
          <div className="min-w-0">
            <h3 className="mb-2 font-medium">Prompt</h3>
            <Scroller
              label="The prompt that was sent"
              className="max-h-44 whitespace-pre-wrap text-muted leading-relaxed"
            >
              {visible(spec.prompt ?? DEFAULT_PROMPT)}
            </Scroller>
          </div>
        )}
      </div>
    </Panel>
  );
}
