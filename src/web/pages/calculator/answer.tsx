import { type ReactNode, useMemo } from 'react';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { Plot } from '../../charts/plot.tsx';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { choiceInWords } from '../../dashboard/slice-picker.tsx';
import type { ChangeView } from '../../dashboard/view.ts';
import { Check, Segments } from '../../fields/toggles.tsx';
import { Blank } from '../../ui/states.tsx';
import { barInWords, drawBars, heightOf } from './bars.ts';
import { NextSteps } from './next-steps.tsx';
import { notesOf } from './notes.ts';
import { isBar, type Reckoning } from './reckoning.ts';
import { fileOf, quotesSheet } from './sheets.ts';
import { targetInWords } from './words.ts';

const METRICS = [
  { key: 'cost', label: 'Cost' },
  { key: 'tput', label: 'Throughput' },
  { key: 'per_mw', label: 'Tok/s per MW' },
] as const;

const TOKENS = [
  { key: 'total', label: 'All tokens' },
  { key: 'input', label: 'Input' },
  { key: 'output', label: 'Output' },
] as const;

/** The bars, with the choice of what they are of. */
export function Answer({ reckoning, change }: { reckoning: Reckoning; change: ChangeView }): ReactNode {
  const { field, asked, measure, rows, bars } = reckoning;
  const draw = useMemo(() => drawBars(reckoning), [reckoning]);
  const valued = rows.filter(isBar).length;
  const title = `${measure.title}, at ${targetInWords(asked)}`;
  const subtitle = `${choiceInWords(field)}${bars.length < valued ? ' · the best series on each GPU' : ''}`;
  const [notes, credits, height] = [notesOf(reckoning), creditsOf(field.curves), heightOf(reckoning)];
  const picture = (): Picture => ({ title, subtitle, draw, height, notes, credits });
  const spoken = bars.map((bar) => `${bar.label}: ${barInWords(bar, reckoning)}`).join('; ');
  return (
    <ChartPanel
      {...{ title, subtitle, notes, credits }}
      isStale={field.isStale}
      actions={
        <ExportMenu
          {...fileOf(reckoning, measure.key)}
          picture={bars.length > 0 ? picture : undefined}
          sheet={(): Sheet => quotesSheet(reckoning)}
        />
      }
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 pt-3">
        <Segments
          label="Figure"
          options={METRICS}
          value={asked.metric}
          onChange={(metric): void => change({ metric })}
        />
        <Segments
          label="Tokens"
          options={TOKENS}
          value={asked.tokens}
          onChange={(tokens): void => change({ tokens })}
        />
        {(asked.isEvery || bars.length < valued) && (
          <Check
            label={`Every series (${valued})`}
            isOn={asked.isEvery}
            onChange={(isOn): void => change({ every: isOn ? '1' : undefined })}
          />
        )}
      </div>
      {bars.length > 0 ? (
        <div style={{ height }}>
          <Plot draw={draw} label={`${title}. ${spoken}`} />
        </div>
      ) : (
        <Blank>No series has a figure at this target. The table says why.</Blank>
      )}
      <NextSteps reckoning={reckoning} change={change} />
    </ChartPanel>
  );
}
