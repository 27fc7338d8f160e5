// A drop between results that have intervals, judged as `pitwall compare` would judge it.
import { beyondChance, changeOf, shiftsOf } from '../../compare/changes.ts';
import type { Change } from '../../compare/comparison.ts';
import { askedDifferences, deliveredDifferences, type Side } from '../../compare/workloads.ts';
import type { Measure } from '../measures.ts';
import { type Finding, signed } from './drops.ts';

/** Which of a comparison's figures bear on a measure. None does on one that a sensor or the engine reports. */
function bearingOn({ key }: Measure): RegExp | null {
  if (key.startsWith('measured_') || key === 'cache_hit') return null;
  return key.endsWith('_ttft') ? /ttft/ : /tpot|itl|e2el|throughput/;
}

function unlikenessOf([a, b]: [Side, Side]): string[] {
  const [before, after] = [a.result.model_digest, b.result.model_digest];
  const weights = before && after && before !== after ? ['other weights'] : [];
  return [...weights, ...askedDifferences(a, b), ...deliveredDifferences(a.result, b.result)];
}

function inWords({ label, change_pct, low_pct, high_pct }: Change): string {
  const interval =
    low_pct === null || high_pct === null
      ? ''
      : ` (95% interval ${signed(low_pct / 100)} to ${signed(high_pct / 100)})`;
  return `${label} ${signed(change_pct / 100)}${interval}`;
}

/** `threshold` is a fraction. Null where another tool measured them and gave nothing to bound them by. */
export function judgeByIntervals(pairs: [Side, Side][], measure: Measure, threshold: number): Finding | null {
  const unlike = [...new Set(pairs.flatMap(unlikenessOf))];
  if (unlike.length > 0) return { verdict: 'inconclusive', reason: `The runs did unlike work: ${unlike.join(', ')}.` };
  const shifts = pairs.flatMap(([a, b]) => shiftsOf(a, b));
  const clear = beyondChance(shifts.filter(({ excuse }) => excuse === null));
  const bearing = shifts.filter(({ headline }) => bearingOn(measure)?.test(headline.metric));
  const isMeasured = pairs.some((pair) => pair.some(({ spec }) => spec));
  if (!bearing.some(({ bounds }) => bounds !== null || isMeasured)) return null;

  const changes = bearing
    .toSorted((a, b) => b.change * b.headline.sign - a.change * a.headline.sign)
    .map((shift) => changeOf(shift, threshold, clear.has(shift)));
  const slower = changes.find(({ verdict }) => verdict === 'slower');
  if (slower) return { verdict: 'regression', reason: `${inWords(slower)}.` };
  const worst = changes[0] as Change;
  return { verdict: 'inconclusive', reason: `${inWords(worst)} is not clear: ${worst.reason ?? 'it may be chance'}.` };
}
