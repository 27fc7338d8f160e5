// Where each run's figures come from: its machines, engines and settings, or its source.

import type { AnyRunWithResults } from '../../core/api.ts';
import { methodName } from '../../core/dashboard/differences.ts';
import { formatCount, plural } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { type Facts, machineFacts, settingFacts, splitShared } from '../../core/run-facts.ts';
import { aRun } from '../../core/run-nouns.ts';
import { isText, specOfLane } from '../../core/run-spec.ts';
import type { Spec } from '../../core/spec.ts';
import { listSome } from '../../core/text.ts';
import { isTimedResult, softwareOf } from '../../core/timed-work.ts';
import type { Chosen } from './chosen.ts';
import { type Content, html, link, type Markup } from './html.ts';
import { laneLabels } from './lanes.ts';
import { type Column, daysOf, distinct, factList, fold, shortId, table } from './parts.ts';

/** A withheld spec has a stand-in for its workflow, and for the value of each extra field. Headers are not even named. */
function publicFacts(spec: Spec): Facts {
  const { Headers: _, ...facts } = settingFacts(spec);
  if (spec.kind === 'image' && spec.workflow) facts.Workflow = 'A custom one';
  if (isText(spec) && spec.extra_body) facts['Extra body'] = Object.keys(spec.extra_body).join(', ');
  return facts;
}

function laneFacts(result: Result): Facts {
  const { model_raw, framework_raw, engine, hardware_raw, gpus, precision_raw, model_digest } = result;
  const isTimed = isTimedResult(result);
  return {
    [isTimed ? 'Checkpoint' : 'Model']: model_raw,
    Precision: precision_raw,
    ...(isTimed ? softwareOf(result) : { Engine: [framework_raw, engine?.version].filter(Boolean).join(' ') }),
    Backend: engine?.backend ?? null,
    Hardware: hardware_raw ? `${gpus && gpus > 1 ? `${gpus} × ` : ''}${hardware_raw}` : 'Not known',
    Context: engine?.context ? plural(engine.context, 'token') : null,
    Digest: model_digest?.replace('sha256:', '').slice(0, 12) ?? null,
  };
}

function measuredRun(run: Run, results: Result[], isOpen: boolean): Markup {
  const names = laneLabels(run.spec, results);
  const lanes = distinct(results.map(({ lane }) => lane)).filter((lane) => lane < names.length);
  const settings = splitShared(lanes.map((lane) => publicFacts(specOfLane(run.spec, lane))));
  const each = lanes.map((lane, at) => {
    const own = results.filter((result) => result.lane === lane);
    return factList(names[lane], {
      ...laneFacts(own.findLast(({ engine }) => engine) ?? (own[0] as Result)),
      ...settings.own[at],
    });
  });
  const machines = run.machines?.filter(
    ({ name }) => run.kind === 'plan' || lanes.some((lane) => run.spec.lanes[lane]?.machine === name),
  );
  const hosts =
    machines?.map((one) => factList('Machine', machineFacts(one))) ??
    factList('Where Pitwall ran', machineFacts(run.machine));
  const about = [run.label, `${run.started_at.slice(0, 16).replace('T', ' ')} UTC`, `Pitwall ${run.pitwall_version}`];
  return html`<details${isOpen && html` open`}><summary><h3>Run ${run.id}, ${aRun(run.kind)}</h3> <small>${about.filter(Boolean).join(' · ')}</small></summary>
    <div class="columns">${each}${hosts}${lanes.length > 0 && factList('Settings', settings.shared)}</div></details>`;
}

function importedRuns(runs: AnyRunWithResults[], { sources }: Chosen): Markup {
  const urls = new Map(sources.map(({ id, url }) => [id, url]));
  const some =
    (read: (result: Result) => unknown) =>
    ({ results }: AnyRunWithResults): string =>
      listSome(
        distinct(results.map(read)).filter((value) => typeof value === 'string'),
        3,
      );
  const columns: Column<AnyRunWithResults>[] = [
    {
      title: 'Run',
      isText: true,
      cell: ({ run: { id } }): Content => link(urls.get(id) ?? null, shortId(id)) ?? shortId(id),
    },
    { title: 'Name', isText: true, cell: ({ run }): string | null => run.label },
    { title: 'Date', isText: true, cell: ({ results }): string => daysOf(results) },
    { title: 'Results', cell: ({ results }): string => formatCount(results.length) },
    { title: 'Method', isText: true, cell: some(({ method }) => methodName(method)) },
    {
      title: 'Engine version or image',
      isText: true,
      cell: some(({ engine, details }) => engine?.version ?? details.image),
    },
  ];
  return fold(runs.length, 'imported run', table('Imported runs', columns, runs));
}

const MOST_OPEN = 4;

export function methodOf(chosen: Chosen): Content {
  const imported = chosen.runs.filter(({ run }) => run.spec === null);
  const isOpen = chosen.runs.length - imported.length <= MOST_OPEN;
  return [
    chosen.runs.map(({ run, results }) => run.spec && measuredRun(run, results, isOpen)),
    imported.length > 0 && importedRuns(imported, chosen),
  ];
}
