import { MarkLineComponent } from 'echarts/components';
import { use as register } from 'echarts/core';
import { type ReactNode, useMemo } from 'react';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { Plot } from '../../charts/plot.tsx';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { Field } from '../../dashboard/field.ts';
import type { Picture } from '../../dashboard/picture.ts';
import { choiceInWords, pinnedOf } from '../../dashboard/slice-picker.tsx';
import { type ChangeView, listed, type View } from '../../dashboard/view.ts';
import { Check, Segments } from '../../fields/toggles.tsx';
import { Legend } from './legend.tsx';
import { marksOf, NONE, type Scene } from './lines.ts';
import { drawOf } from './option.ts';
import { sheetOf } from './sheet.ts';
import { StepTable } from './table.tsx';
import { headlineOf, notesOf, titleOf } from './words.ts';

register([MarkLineComponent]);

const AXES = [
  { key: 'date', label: 'Dates' },
  { key: 'version', label: 'Versions' },
] as const;

const FORMS = [
  { key: 'chart', label: 'Chart' },
  { key: 'table', label: 'Table' },
] as const;

interface Props {
  scene: Scene;
  field: Field;
  view: View;
  change: ChangeView;
  isStale: boolean;
}

export function Board({ scene, field, view, change, isStale }: Props): ReactNode {
  const { trend, shown } = scene;
  const isLog = view.log === 'y';
  const draw = useMemo(() => drawOf(scene, field.names, isLog), [scene, field.names, isLog]);
  const [title, subtitle, notes] = [titleOf(scene), choiceInWords(field), notesOf(scene, field)];
  const credits = creditsOf({ runs: marksOf(shown).flatMap(({ run }) => run ?? []) });
  const legend = shown.map(({ member }) => member);
  const form = view.show === 'table' ? 'table' : 'chart';
  const series = listed(legend.map((member) => member.series.key)) ?? NONE;
  const actions = (
    <>
      {form === 'chart' && (
        <Check label="Log scale" isOn={isLog} onChange={(isOn): void => change({ log: isOn ? 'y' : undefined })} />
      )}
      <Segments label="Across" options={AXES} value={trend.by} onChange={(by): void => change({ by })} />
      <Segments label="Show as" options={FORMS} value={form} onChange={(show): void => change({ show })} />
      <ExportMenu
        name={`trend ${subtitle} ${trend.measure}`}
        picture={(): Picture => ({ title, subtitle, draw, legend, notes, credits })}
        sheet={(): Sheet => sheetOf(scene, field.names)}
        pinned={{
          ...pinnedOf(field),
          kind: trend.kind,
          target: trend.target?.toString(),
          series,
          prices: scene.measure.needs && field.terms.prices,
        }}
      />
    </>
  );
  return (
    <ChartPanel {...{ title, subtitle, actions, notes, credits, isStale }}>
      <div className="grid lg:grid-cols-[minmax(0,1fr)_19rem]">
        {form === 'table' ? (
          <StepTable scene={scene} change={change} />
        ) : (
          <div className="h-80 min-w-0 sm:h-[26rem]">
            <Plot
              draw={draw}
              label={`${title}, by ${trend.by}. ${headlineOf(scene)}`}
              onPick={(step): void => change({ step })}
            />
          </div>
        )}
        <Legend key={scene.all.map(({ member }) => member.series.key).join()} scene={scene} change={change} />
      </div>
    </ChartPanel>
  );
}
