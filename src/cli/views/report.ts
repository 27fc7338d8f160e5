import { isLoopback } from '../../core/address.ts';
import type { RunWithResults } from '../../core/api.ts';
import { NOT_TRIED } from '../../core/errors.ts';
import { formatCount, formatEstimate, formatMs, formatNumber } from '../../core/format.ts';
import { laneNamesOf } from '../../core/lane-names.ts';
import type { Result } from '../../core/result.ts';
import { isTimed, specOfLane } from '../../core/run-spec.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { capacitiesOf, laneVerdicts } from '../../core/verdicts/slo-verdict.ts';
import { type Heat, type Placing, rankRace, type Standing } from '../../core/verdicts/standings.ts';
import { rankTimed } from '../../core/verdicts/timed-standings.ts';
import { figure, table, text } from '../table.ts';
import { paint } from '../terminal.ts';
import { wrap } from '../wrap.ts';
import { doubts, sweepTables } from './sweep-tables.ts';
import { timedTables } from './timed-table.ts';
import { usageReport } from './usage.ts';

const UNSEEN =
  "No engine's process was found at that port, so it may be a tunnel, and has none of this machine's hardware or telemetry.";

const namesOf = ({ run, results }: RunWithResults): string[] => laneNamesOf(run.spec, results);

/** A result's status when it is not ok, else its flags. */
export function remarks({ status, flags }: Result): string {
  return status === 'ok' ? flags.map((flag) => flag.code).join(' ') : status;
}

function heatTable({ isl, standings }: Heat): string[] {
  const ranked = ({ rank }: Placing, value: string): string =>
    standings.length > 1 && rank !== null ? `${value} #${rank}` : value;
  const columns = [
    text<Standing>('Lane', ({ name }) => name),
    figure<Standing>('Generation tok/s', ({ generation }) => ranked(generation, formatEstimate(generation.estimate))),
    figure<Standing>('First token ms', ({ prompt }) => ranked(prompt, formatEstimate(prompt.estimate))),
    figure<Standing>('Prompt tok/s', ({ promptSpeed }) => formatNumber(promptSpeed)),
    figure<Standing>('Load', ({ load }) => ranked(load, formatMs(load.estimate?.value))),
    figure<Standing>('In', ({ result }) => formatCount(result.metrics.mean_input_tokens)),
    figure<Standing>('Out', ({ result }) => formatCount(result.metrics.mean_output_tokens)),
    text<Standing>('', ({ result }) => doubts(result)),
  ];
  return [
    '',
    ...(isl === null ? [] : [paint('bold', `Prompt of ${formatCount(isl)} tokens`)]),
    ...table(columns, standings),
  ];
}

function tables(outcome: RunWithResults): string[] {
  const names = namesOf(outcome);
  if (isTimed(outcome.run.spec)) return timedTables(outcome.run.spec, outcome.results, names);
  if (outcome.run.kind === 'race') return rankRace(outcome.results, names).flatMap(heatTable);
  return names.flatMap((name, lane) => {
    const points = outcome.results.filter((result) => result.lane === lane);
    return points.length > 0
      ? ['', paint('bold', oneLine(name)), ...sweepTables(specOfLane(outcome.run.spec, lane), points)]
      : [];
  });
}

function processors(outcome: RunWithResults): string[] {
  const names = namesOf(outcome);
  return outcome.results.flatMap(({ lane, hardware_raw, details: { node } }) =>
    node ? paint('dim', oneLine(`${names[lane]}: ${hardware_raw ?? 'processor unknown'}, Node ${node}`)) : [],
  );
}

/** What each lane ran on, which is what makes two lanes comparable or not. */
function settings(outcome: RunWithResults): string[] {
  if (outcome.run.kind === 'compute') return processors(outcome);
  return namesOf(outcome).flatMap((name, lane) => {
    const result = outcome.results.find((one) => one.lane === lane && one.engine);
    if (!result) return [];
    const { framework_raw, engine, precision_raw, hardware_raw, gpus, details } = result;
    const software = [framework_raw ?? 'OpenAI-compatible server', engine?.version].filter(Boolean).join(' ');
    const hardware = hardware_raw ? `${gpus && gpus > 1 ? `${gpus} × ` : ''}${hardware_raw}` : 'hardware unknown';
    const torch = typeof details.torch === 'string' && `PyTorch ${details.torch}`;
    const facts = [software, torch, precision_raw, hardware, engine?.backend].filter(Boolean);
    const address = outcome.run.spec.lanes[lane]?.engine ?? '';
    const isUnseen = result.machine_id === null && URL.canParse(address) && isLoopback(new URL(address).hostname);
    return [oneLine(`${name}: ${facts.join(', ')}`), ...(isUnseen ? [wrap(UNSEEN)] : [])].map((line) =>
      paint('dim', line),
    );
  });
}

/** Each kind of doubt once for each lane, by its last and so most loaded point. */
function warnings(outcome: RunWithResults): string[] {
  const names = namesOf(outcome);
  const latest = new Map(
    outcome.results.flatMap(({ lane, flags }) =>
      flags.map((flag) => [`${lane} ${flag.code}`, { lane, ...flag }] as const),
    ),
  );
  const lanesOf = new Map<string, string[]>();
  for (const { lane, code, message } of latest.values()) {
    const key = `${code}\n${message}`;
    lanesOf.set(key, [...(lanesOf.get(key) ?? []), names[lane] ?? '']);
  }
  return [...lanesOf].map(([key, lanes]) => {
    const [code = '', ...message] = key.split('\n');
    const where = lanes.length < names.length ? ` (${lanes.join(', ')})` : '';
    return wrap(oneLine(`${code}${where}: ${message.join(' ')}`, 2000), '  ').replace(code, paint('yellow', code));
  });
}

export function verdictOf(outcome: RunWithResults): string[] {
  const names = namesOf(outcome);
  if (isTimed(outcome.run.spec)) return rankTimed(outcome.results, names).verdict;
  if (outcome.run.kind !== 'race') {
    return laneVerdicts(outcome.results, capacitiesOf(outcome.run.spec, outcome.results), names);
  }
  const heats = rankRace(outcome.results, names);
  return heats.flatMap(({ isl, verdict }) =>
    verdict.map((line) => (heats.length > 1 ? `At ${formatCount(isl)} tokens – ${line}` : line)),
  );
}

/** Why a run failed: each cause once, however many points it took with it. */
export function problemsOf(outcome: RunWithResults): string[] {
  const { run, results } = outcome;
  const names = namesOf(outcome);
  const causes = new Map<string, Set<string>>();
  for (const { error, lane } of results) {
    if (error && !error.startsWith(NOT_TRIED)) causes.set(error, new Set(causes.get(error)).add(names[lane] ?? ''));
  }
  const lines = [...causes].map(([error, lanes]) =>
    names.length > 1 ? `${listSome([...lanes], 8)}: ${error}` : error,
  );
  return run.error === null || causes.has(run.error) ? lines : [...lines, run.error];
}

/** The tables, then the doubts, then the verdict. */
export function runReport(outcome: RunWithResults): string[] {
  const verdict = verdictOf(outcome).map((line) => paint('bold', wrap(oneLine(line))));
  const usage = usageReport(outcome.results, namesOf(outcome));
  const sections = [usage, settings(outcome), warnings(outcome), verdict].filter((lines) => lines.length > 0);
  return [...tables(outcome), ...sections.flatMap((lines) => ['', ...lines])];
}
