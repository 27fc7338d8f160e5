import { labelOf, type Names, workloadName } from '../../../core/dashboard/names.ts';
import type { Sheet } from '../../dashboard/export-menu.tsx';
import { isRough, type Scene } from './lines.ts';
import { flagsOf, VERDICTS, valueInWords } from './words.ts';

/** A row for each run, gaps included. */
export function sheetOf(scene: Scene, names: Names): Sheet {
  const { trend, measure, unit, shown } = scene;
  const ofKind =
    trend.target === null
      ? [`95% low (${unit})`, `95% high (${unit})`]
      : [`Target, ${trend.statistic} (tok/s per user)`, 'Counted per', 'Rough'];
  const rated = { price: ['Price ($ per hour)', 'Price basis'], power: ['Power (kW)'], none: [] }[
    measure.needs ?? 'none'
  ];
  return {
    headings: [
      ...[
        'Series',
        'Model',
        'Precision',
        'Workload',
        'Date',
        'Version',
        `${measure.title} (${unit})`,
        ...ofKind,
        ...rated,
      ],
      ...['Gap', 'Drop', 'Change (%)', 'Reason', 'Flags', 'Run', 'Run URL', 'Credit'],
    ],
    rows: shown.flatMap(({ member: { label, series }, rate, marks }) =>
      marks.map((mark) => {
        const { step, value, drop, run } = mark;
        return [
          ...[
            label,
            labelOf(names, 'model', series.model),
            labelOf(names, 'precision', series.precision),
            workloadName(series, names),
          ],
          ...[step.date, step.version, value],
          ...(trend.target === null
            ? [step.interval?.[0], step.interval?.[1]]
            : [trend.target, series.per, isRough(mark) ? 'yes' : undefined]),
          ...{ price: [rate.usd_per_hour, rate.basis], power: [rate.kw], none: [] }[measure.needs ?? 'none'],
          value === undefined ? valueInWords(mark, scene) : undefined,
          ...[drop && VERDICTS[drop.verdict], drop?.change == null ? undefined : 100 * drop.change, drop?.reason],
          ...[flagsOf(mark), step.run_id, run?.url, run?.credits.join('; ')],
        ];
      }),
    ),
  };
}
