import type { ReactNode } from 'react';
import { DEFAULT_PROMPT } from '../../core/defaults.ts';
import { plural } from '../../core/format.ts';
import { engineName } from '../../core/lane-names.ts';
import { type Facts, machineFacts, settingFacts, splitShared } from '../../core/run-facts.ts';
import { specOfLane } from '../../core/run-spec.ts';
import type { RunSpec } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';
import { numberIn, wordIn } from '../../core/timed-work.ts';
import { FactList } from '../ui/fact-list.tsx';
import { Fold } from '../ui/fold.tsx';
import { Panel } from '../ui/panel.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { LaneName } from './lane.tsx';
import { type LaneView, lastResult, type RunView } from './view.ts';

const SIZINGS: Facts = {
  server: "By the server's tokenizer",
  huggingface: 'By a Hugging Face tokenizer',
  usage: "From the engine's reported usage",
};

function laneFacts(lane: LaneView, spec: RunSpec): Facts {
  const result = lastResult(lane.results);
  const engine = result?.engine;
  if (spec.kind === 'compute') {
    return {
      Hardware: lane.hardware,
      Threads: result?.metrics.threads?.toString(),
      Node: wordIn(result?.details.node),
    };
  }
  const software = lane.framework ? `${lane.framework} (${engineName(lane.engine)})` : engineName(lane.engine);
  if (spec.kind === 'image') {
    return {
      Checkpoint: result?.model_raw ?? spec.lanes[lane.index]?.model,
      Engine: software,
      Version: engine?.version,
      PyTorch: wordIn(result?.details.torch),
      Backend: engine?.backend,
      Hardware: lane.hardware,
      ...(spec.seed === null && { 'First seed': numberIn(result?.details.seed)?.toString() }),
    };
  }
  return {
    Model: result?.model_raw ?? spec.lanes[lane.index]?.model,
    Engine: software,
    Version: engine?.version,
    Backend: engine?.backend,
    Hardware: lane.hardware,
    Quantisation: lane.precision,
    Context: engine?.context ? plural(engine.context, 'token') : null,
    ...(engine?.sizing && { 'Prompts sized': SIZINGS[engine.sizing] ?? engine.sizing }),
    Digest: result?.model_digest,
  };
}

/** The words that were sent, by their title. */
function promptsOf(spec: RunSpec): [title: string, text: string][] {
  if (spec.kind === 'race') return spec.isl.length === 0 ? [['Prompt', spec.prompt ?? DEFAULT_PROMPT]] : [];
  if (spec.kind !== 'image' || spec.workflow) return [];
  const both: [string, string][] = [
    ['Prompt', spec.prompt],
    ['Negative prompt', spec.negative_prompt],
  ];
  return both.filter(([, text]) => text !== '');
}

const GRID = 'grid gap-x-8 gap-y-6 p-4 text-[13px] sm:grid-cols-2 lg:grid-cols-3';

/** More machines than this would bury the settings. */
const MOST_UNFOLDED = 6;

/** All that is needed to judge a run's figures, or to get them again. */
export function RunFacts({ view: { run, lanes } }: { view: RunView }): ReactNode {
  const { spec } = run;
  const { shared, own } = splitShared(lanes.map(({ index }) => settingFacts(specOfLane(spec, index))));
  const each = (
    <>
      {lanes.map((lane) => (
        <FactList
          key={lane.index}
          title={<LaneName lane={lane} />}
          facts={{ ...laneFacts(lane, spec), ...own[lane.index] }}
        />
      ))}
      {run.machines?.map((machine) => (
        <FactList key={machine.id} title="Machine" facts={machineFacts(machine)} />
      ))}
    </>
  );
  const isFolded = (run.machines?.length ?? 0) > MOST_UNFOLDED;
  return (
    <Panel title="What was measured" aside={`Run ${run.id}`}>
      <div className={GRID}>
        {!isFolded && each}
        {run.machines ? (
          <FactList
            title={spec.kind === 'plan' ? 'Submitted from' : 'Hub'}
            facts={{ Name: run.machine.name, Pitwall: run.pitwall_version }}
          />
        ) : (
          <FactList title="Where Pitwall ran" facts={{ ...machineFacts(run.machine), Pitwall: run.pitwall_version }} />
        )}
        <FactList title="Settings" facts={shared} />
        {promptsOf(spec).map(([title, text]) => (
          <div key={title} className="min-w-0">
            <h3 className="mb-2 font-medium">{title}</h3>
            <Scroller
              label={`The ${title.toLowerCase()} that was sent`}
              className="max-h-44 whitespace-pre-wrap text-muted leading-relaxed"
            >
              {visible(text)}
            </Scroller>
          </div>
        ))}
      </div>
      {isFolded && (
        <div className="border-t">
          <Fold summary={`Each of ${plural(lanes.length, 'lane')}, and its machine`}>
            <div className={GRID}>{each}</div>
          </Fold>
        </div>
      )}
    </Panel>
  );
}
