import type { ReactNode } from 'react';
import type { Names } from '../../../core/dashboard/names.ts';
import type { Terms } from '../../../core/dashboard/rates.ts';
import { plural } from '../../../core/format.ts';
import { Plot } from '../../charts/plot.tsx';
import { drawRanking, type Rank, rankingHeight } from '../../charts/ranking.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { ListedPrices } from '../../dashboard/price-controls.tsx';
import { oneOf, useView } from '../../dashboard/view.ts';
import { Select } from '../../fields/select.tsx';
import { Blank } from '../../ui/states.tsx';
import { creditsOf, figureOf, type Gpu, PERS, plain, SPECS, type Spec, specPer, textOf } from './specs.ts';
import { specSheet } from './table.tsx';

const PER_OPTIONS = [
  ['gpu', 'GPU'],
  ['watt', 'Watt of TDP'],
  ['dollar', 'Dollar an hour'],
];

/** The labels of a few, or else their number. */
export const fewOf = (gpus: readonly Gpu[]): string =>
  gpus.length > 8 ? plural(gpus.length, 'GPU') : gpus.map(({ label }) => label).join(', ');

interface Props {
  gpus: Gpu[];
  names: Names;
  terms: string;
  pinned: Pick<Terms, 'prices' | 'tier'>;
}

export function SpecBars({ gpus, names, terms, pinned }: Props): ReactNode {
  const [view, change] = useView();
  const base = SPECS.find(({ key }) => key === view.spec) ?? (SPECS.find(({ key }) => key === 'bandwidth') as Spec);
  const per = (base.isCapacity && oneOf(view.per, PERS)) || 'gpu';
  const spec = specPer(base, per);
  const isPriced = per === 'dollar' || base.key === 'price';
  const valueFor = (gpu: Gpu): number => figureOf(spec, gpu) ?? Number.NaN;
  const known = gpus.filter((gpu) => Number.isFinite(valueFor(gpu))).sort((a, b) => valueFor(b) - valueFor(a));
  const missing = gpus.filter((gpu) => !known.includes(gpu));
  const rows = known.map(
    (gpu): Rank => ({
      ...{
        label: gpu.isOwn ? `${gpu.label} · yours` : gpu.label,
        color: gpu.color,
        value: valueFor(gpu),
        text: textOf(spec, gpu),
      },
      facts: [...new Set([spec, base])].map((one) => [one.label, `${textOf(one, gpu)} ${one.unit}`]),
    }),
  );
  const notes = [
    missing.length > 0 && `Left out, since the registry lacks a figure: ${fewOf(missing)}.`,
    known.some((gpu) => spec.values(gpu).length > 1) && 'Where products of one name differ, the bar is the largest.',
    isPriced && terms,
  ].filter((note) => note !== false);
  const [title, subtitle, height] = [spec.label, spec.unit, rankingHeight(rows.length)];
  const draw = drawRanking(rows, { name: spec.unit, format: plain });
  const picture = (): Picture => ({ title, draw, height, notes, credits: creditsOf(known) });
  return (
    <ChartPanel
      {...{ title, subtitle, notes }}
      credits={[]}
      actions={
        <ExportMenu
          name={`gpus ${title}`}
          picture={rows.length > 0 ? picture : undefined}
          sheet={(): Sheet => specSheet(known, [spec], terms)}
          pinned={pinned}
        />
      }
    >
      <div className="grid grid-cols-2 gap-3 px-4 pt-4">
        <Select
          label="Figure"
          value={base.key}
          options={SPECS.map(({ key, label }) => [key, label])}
          onChange={(key): void => change({ spec: key })}
        />
        {base.isCapacity && (
          <Select label="For each" value={per} options={PER_OPTIONS} onChange={(key): void => change({ per: key })} />
        )}
        {isPriced && <ListedPrices {...pinned} names={names} change={change} />}
      </div>
      {rows.length > 0 ? (
        <div style={{ height }}>
          <Plot
            draw={draw}
            label={`${title}, by GPU: ${rows.map(({ label, text }) => `${label} ${text}`).join('; ')}`}
          />
        </div>
      ) : (
        <Blank>None of these GPUs has this figure. Choose another.</Blank>
      )}
    </ChartPanel>
  );
}
