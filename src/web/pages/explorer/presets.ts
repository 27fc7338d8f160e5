// Comparisons that are worth a look, found in whatever one model and workload has.
import type { Curves, Series } from '../../../core/dashboard/curves.ts';
import { labelOf, type Names, seriesName, UNKNOWN } from '../../../core/dashboard/names.ts';
import { AGENTIC } from '../../../core/dashboard/workload.ts';
import { groupBy } from '../../../core/lists.ts';
import { listed, type View } from '../../dashboard/view.ts';
import { FIRST_AND_LATEST } from './compare.ts';
import { isOffloaded } from './facets.ts';
import { firstOfEach, ranked, vendorOf } from './selection.ts';

interface Preset {
  title: string;
  /** What it compares. */
  about: string;
  view: View;
}

const MOST_PRESETS = 6;
const MOST_CURVES = 5;

type Trait = (series: Series) => string | null;

/** The best series for each value of `varied`, where the most values are alike in `fixed`. Empty if none has two. */
function contrast(best: readonly Series[], varied: Trait, fixed: Trait[]): Series[] {
  const known = best.filter((series) => varied(series) !== null);
  const groups = groupBy(known, (series) => JSON.stringify(fixed.map((trait) => trait(series))));
  const [widest = []] = [...groups.values()]
    .map((some) => firstOfEach(some, varied))
    .sort((a, b) => b.length - a.length);
  return widest.length > 1 ? widest.slice(0, MOST_CURVES) : [];
}

const viewOf = (series: readonly Series[]): View => ({
  prec: listed([...new Set(series.map(({ precision }) => precision ?? UNKNOWN))]),
  series: listed(series.map(({ key }) => key)),
});

function contrasts(best: readonly Series[], names: Names): Preset[] {
  const gpu: Trait = ({ hardware }) => hardware && labelOf(names, 'gpu', hardware);
  const vendor: Trait = (series) => vendorOf(series, names);
  const precision: Trait = (series) => series.precision && labelOf(names, 'precision', series.precision);
  const engine: Trait = ({ framework }) => framework && labelOf(names, 'framework', framework);
  const serving: Trait = ({ disagg }) => (disagg ? 'Disaggregated' : 'Aggregated');
  const speculation: Trait = ({ spec_method }) => spec_method?.toUpperCase() ?? 'No speculation';
  const recipes: [string, Trait, Trait[], Trait?][] = [
    ['Vendor against vendor', vendor, [precision], gpu],
    ['One vendor’s GPUs', gpu, [vendor, precision, engine, speculation]],
    ['Engines on one GPU', engine, [gpu, precision, serving, speculation]],
    ['Disaggregated or not', serving, [gpu, precision, speculation]],
    ['What precision buys', precision, [gpu, engine, serving, speculation]],
    ['What speculation buys', speculation, [gpu, precision, engine, serving]],
  ];
  return recipes.flatMap(([title, varied, fixed, named = varied]) => {
    const series = contrast(best, varied, fixed);
    const [first] = series;
    if (!first) return [];
    const alike = [gpu, engine, precision].filter((trait) => fixed.includes(trait)).map((trait) => trait(first));
    return [
      { title, about: [series.map(named).join(', '), ...alike].filter(Boolean).join(' · '), view: viewOf(series) },
    ];
  });
}

/** The best series that has been measured again since `earlier`. */
function overTime(best: readonly Series[], now: Curves, earlier: Curves | undefined, names: Names): Preset[] {
  const ids = new Set(now.points.map(({ id }) => id));
  const renewed = new Set(earlier?.points.filter(({ id }) => !ids.has(id)).map(({ series }) => series));
  const series = best.find(({ key }) => renewed.has(key));
  if (!series) return [];
  const about = `${seriesName(series, names)} · ${labelOf(names, 'precision', series.precision)}`;
  return [{ title: 'Progress over time', about, view: { ...viewOf([series]), dates: FIRST_AND_LATEST } }];
}

function agentic(best: readonly Series[], { points }: Curves): Preset[] {
  if (best[0]?.workload !== AGENTIC) return [];
  const has = (figure: string): boolean => points.some(({ figures }) => figure in figures);
  const all = viewOf(best.slice(0, MOST_CURVES));
  const cache = { title: 'Cache hits under load', about: 'Where more sessions no longer fit the GPUs’ cache' };
  const wait = { title: 'The wait for each turn', about: 'Throughput against the p90 time to first token' };
  const offload = { title: 'What offloading buys', about: 'With the KV cache offloaded, and without' };
  const isMixed = new Set(points.map(isOffloaded)).size > 1;
  return [
    isMixed && { ...offload, view: { ...viewOf(best.slice(0, 3)), apart: '1' } },
    has('server_gpu_cache_hit_rate') && { ...cache, view: { ...all, y: 'cache_hit', x: 'concurrency', apart: '1' } },
    has('p90_ttft_ms') && { ...wait, view: { ...all, y: 'tput_total', x: 'p90_ttft' } },
  ].filter((preset) => preset !== false);
}

/** Up to six. `now` has every precision, and `earlier` is the same on some day before. */
export function presetsOf(now: Curves, earlier: Curves | undefined, names: Names): Preset[] {
  const best = ranked(now.series, now.points);
  const [dated, others] = [overTime(best, now, earlier, names), [...agentic(best, now), ...contrasts(best, names)]];
  return [...others.slice(0, MOST_PRESETS - dated.length), ...dated];
}
