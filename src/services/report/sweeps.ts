// A section for each chart of sweeps, measured here or published.
import { atTarget, ROUGH } from '../../core/dashboard/along.ts';
import type { Point } from '../../core/dashboard/curves.ts';
import { differencesAmong } from '../../core/dashboard/differences.ts';
import { type Measure, measureOf, X_MEASURES } from '../../core/dashboard/measures.ts';
import { rateOf, termsInWords } from '../../core/dashboard/rates.ts';
import { AGENTIC } from '../../core/dashboard/workload.ts';
import { plural } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import { listSome } from '../../core/text.ts';
import { capacitiesOf, laneVerdicts } from '../../core/verdicts/slo-verdict.ts';
import type { Chosen } from './chosen.ts';
import { html } from './html.ts';
import { laneLabels } from './lanes.ts';
import { type Panel, panelsOf } from './panels.ts';
import { daysOf, distinct, list, type Section, shortId } from './parts.ts';
import { plot, type Trace } from './plot.ts';
import { legend, pointTable, type Row } from './sweep-tables.ts';
import { COST, doubtsAtTarget, figureOf, roughRangeOf, THROUGHPUT, targetVerdicts, usualTarget } from './target.ts';

/** The median, unless more points have only a mean, as early replays of agentic traces do. */
function acrossOf(points: readonly Point[]): Measure {
  const count = (name: string): number => points.filter(({ figures }) => figures[name]).length;
  return measureOf(
    2 * count('median_intvty') < count('mean_intvty') ? 'mean_intvty' : 'median_intvty',
    X_MEASURES,
  ) as Measure;
}

/** What `pitwall sweep` said of the lanes that are on this chart. */
function ownVerdicts(drawn: ReadonlySet<string>, { runs }: Chosen): string[] {
  const present = runs.filter(({ run, results }) => run.spec && results.some(({ id }) => drawn.has(id)));
  return present.flatMap(({ run: { id, label, spec }, results }) => {
    if (!spec) return [];
    const lanes = new Set(results.filter((result) => drawn.has(result.id)).map(({ lane }) => lane));
    const names = laneLabels(spec, results).map((name) =>
      present.length > 1 ? `${name} (${label ?? `run ${shortId(id)}`})` : name,
    );
    const capacities = capacitiesOf(spec, results).filter(({ lane }) => lanes.has(lane));
    const shown = results.filter(({ lane }) => lanes.has(lane));
    return laneVerdicts(shown, capacities, names);
  });
}

function costNotes(costs: readonly Trace[], { terms, names }: Chosen): (string | false)[] {
  const priced = costs.flatMap(({ curve: { series }, placed }) =>
    placed.map(({ point }) => ({ series, point, basis: rateOf(series, point.figures, terms, names).basis })),
  );
  const owned = priced.filter(({ basis }) => basis === 'owned');
  return [
    priced.some(({ basis }) => basis === terms.tier) && termsInWords(terms),
    owned.length > 0 && "An owner's cost spreads the machine's price over the hours that it is expected to serve.",
    owned.some(({ point: { figures } }) => !figures.own_kw && !figures.measured_w) &&
      "It leaves out electricity where the machine's power was neither metered nor stated.",
    priced.some(({ series }) => series.workload === AGENTIC) &&
      'Input tokens that came from the cache count too, so compare these costs only with those of other replays.',
  ];
}

function omissionsOf({ curves, older }: Panel, speeds: readonly Trace[], costs: readonly Trace[]): string[] {
  const total = (traces: readonly Trace[]): number => traces.reduce((sum, { placed }) => sum + placed.length, 0);
  const unplaced = curves.reduce((sum, { points }) => sum + points.length, 0) - total(speeds);
  const unpriced = speeds.filter(({ placed }, at) => placed.length > (costs[at]?.placed.length ?? 0));
  const earlier = older.flatMap(({ points }) => points).length;
  const labels = listSome(
    unpriced.map(({ curve }) => curve.label),
    4,
  );
  return [
    unplaced > 0 && `Not drawn, for want of an interactivity or a throughput: ${plural(unplaced, 'point')}.`,
    unpriced.length > 0 &&
      `No cost, for want of a price: ${plural(total(speeds) - total(costs), 'point')} of ${labels}.`,
    earlier > 0 && `In the table only, since a later run measured their series again: ${plural(earlier, 'point')}.`,
  ].filter((sentence) => sentence !== false);
}

function sectionOf(panel: Panel, results: ReadonlyMap<string, Result>, chosen: Chosen): Section {
  const { title, curves, older } = panel;
  const points = curves.flatMap((curve) => curve.points);
  const across = acrossOf(points);
  const tracesOf = (measure: Measure): Trace[] =>
    curves.map((curve) => ({
      curve,
      placed: curve.points.flatMap((point) => {
        const [x, y] = [across, measure].map((one) => figureOf(one, point, curve.series, chosen));
        return x && y ? [{ x, y, point }] : [];
      }),
      along(x: number): number | undefined {
        const found = atTarget(curve.points, x, across.key);
        return found.status === 'within' ? figureOf(measure, found, curve.series, chosen) : undefined;
      },
    }));
  const [speeds, costs] = [tracesOf(THROUGHPUT), tracesOf(COST)];
  const target = chosen.order.target ?? usualTarget(curves, across.key);
  const standings = curves.map((curve) => ({ curve, found: atTarget(curve.points, target ?? Number.NaN, across.key) }));
  const charts = [
    { traces: speeds, measure: THROUGHPUT },
    { traces: costs, measure: COST },
  ]
    .filter(({ traces }) => traces.some(({ placed }) => placed.length > 0))
    .map(({ traces, measure }) => plot(traces, across, measure, target));
  const rows = [...curves, ...older].flatMap((curve): Row[] =>
    curve.points
      .map((point) => ({ curve, point, result: results.get(point.id) as Result }))
      .sort(
        (a, b) =>
          (a.point.gpus ?? 0) - (b.point.gpus ?? 0) ||
          (a.point.parallelism ?? '').localeCompare(b.point.parallelism ?? ''),
      ),
  );
  const own = ownVerdicts(new Set(points.map(({ id }) => id)), chosen);
  const isAimed = target !== null && (curves.length > 1 || own.length === 0 || chosen.order.target !== undefined);
  const omissions = omissionsOf(panel, speeds, costs);
  const aimed = isAimed ? targetVerdicts(standings, target, across.key, chosen) : [];
  const doubts = aimed.length > 0 ? doubtsAtTarget(standings) : [];
  const notes = [
    ...differencesAmong(distinct(curves.map(({ series }) => series)), chosen.names, points),
    ...omissions,
    own.length > 0 && "A lane's own verdict counts output tokens, and the charts count input too.",
    charts.length > 0 &&
      target !== null &&
      `Figures at ${target} tok/s per user, the dotted line, are interpolated along each frontier and never beyond it.`,
    standings.some((standing) => roughRangeOf(standing, THROUGHPUT, chosen)) &&
      `≈ lies between two points, in brackets, that differ over ${ROUGH}× in throughput. It ranks as the worse of them.`,
    ...costNotes(costs, chosen),
    rows.some(({ result }) => Object.keys(result.intervals).length > 0) && '± and brackets give 95% intervals.',
  ];
  return {
    title,
    about: `Sweeps · ${plural(curves.length, 'curve')} · ${daysOf(points)}`,
    verdicts: [
      ...aimed.map((line, at) => (panel.isPart && at === 0 ? `Of this chart's curves: ${line}` : line)),
      ...doubts,
      ...own,
    ],
    body: html`${charts.length > 0 && html`<div class="charts">${charts}</div>${legend(standings, target, across.key, chosen)}`}
      ${list(notes, 'notes')}${pointTable(rows, across, chosen)}`,
    omissions: omissions.map((sentence) => `${title}. ${sentence}`),
  };
}

export function sweepSections(chosen: Chosen): Section[] {
  const results = new Map(chosen.results.map((result) => [result.id, result]));
  return panelsOf(chosen).map((panel) => sectionOf(panel, results, chosen));
}
