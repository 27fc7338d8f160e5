// The fields for what files do not say.
import { type ReactNode, useId } from 'react';
import type { Gaps } from '../../../../core/data/imports.ts';
import type { Kind } from '../../../../core/registry/entries.ts';
import { useNames } from '../../../dashboard/data.ts';
import { readNumber, readText, TextField } from '../../../fields/fields.tsx';

export type Gap = keyof Gaps;

const GAPS: Record<Gap, { label: string; type: 'date' | 'number' | Kind }> = {
  date: { label: 'Date', type: 'date' },
  hardware_raw: { label: 'Hardware', type: 'gpu' },
  gpus: { label: 'GPU count', type: 'number' },
  model_raw: { label: 'Model', type: 'model' },
  framework_raw: { label: 'Framework', type: 'framework' },
  precision_raw: { label: 'Precision', type: 'precision' },
  isl: { label: 'Input tokens', type: 'number' },
  osl: { label: 'Output tokens', type: 'number' },
};

export const ALL_GAPS = Object.keys(GAPS) as Gap[];

export function readGaps(form: HTMLFormElement): Gaps {
  const data = new FormData(form);
  const given = ALL_GAPS.map((name) => [name, (GAPS[name].type === 'number' ? readNumber : readText)(data, name)]);
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

export function GapField({ name }: { name: Gap }): ReactNode {
  const { label, type } = GAPS[name];
  const [names, list] = [useNames().data, useId()];
  if (type === 'date') return <TextField label={label} name={name} type="date" max="9999-12-31" />;
  if (type === 'number') return <TextField label={label} name={name} type="number" min={name === 'gpus' ? 0 : 1} />;
  return (
    <>
      <TextField label={label} name={name} list={list} maxLength={200} />
      <datalist id={list}>
        {Object.entries(names?.entries[type] ?? {}).map(([key, entry]) => (
          <option key={key} value={key} label={entry.label} />
        ))}
      </datalist>
    </>
  );
}
