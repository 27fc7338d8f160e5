// An axis of UTC days. Set `useUTC` beside it.
import type { XAXisComponentOption } from 'echarts';
import { DAY_MS } from '../../core/days.ts';
import { valueAxis } from './axis.ts';

const [MONTH, MINUTE] = ['{MMM} {yyyy}', '{d} {MMM} {HH}:{mm}'];
const LABELS = { year: MONTH, month: MONTH, day: '{d} {MMM}', hour: MINUTE, minute: MINUTE, second: '{HH}:{mm}:{ss}' };

/** With room at both ends, so that a lone time has a span. */
export function dayAxis(times: readonly number[]): XAXisComponentOption {
  const { axisLabel, axisLine, axisTick } = valueAxis();
  const [first, last] = [times.reduce((a, b) => Math.min(a, b), Infinity), times.reduce((a, b) => Math.max(a, b), 0)];
  const room = last > first ? 0.03 * (last - first) : DAY_MS;
  return {
    ...{ type: 'time', axisLine, axisTick, splitNumber: 6 },
    ...(times.length > 0 && { min: first - room, max: last + room }),
    // Results that have only a day would seem to have been run at midnight.
    ...(times.every((time) => time % DAY_MS === 0) && { minInterval: DAY_MS }),
    axisLabel: { ...axisLabel, formatter: LABELS },
  } as XAXisComponentOption;
}
