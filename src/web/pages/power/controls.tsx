import type { ReactNode } from 'react';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { QUANTITIES } from '../../../core/dashboard/power/quantities.ts';
import type { Recording } from '../../../core/dashboard/power/schema.ts';
import { groupBy } from '../../../core/lists.ts';
import { type ChangeView, listed } from '../../dashboard/view.ts';
import { Select } from '../../fields/select.tsx';
import { Chips } from '../../fields/toggles.tsx';
import { type Choice, isGpu } from './choice.ts';
import { runName } from './words.ts';

const CLEARED = { from: undefined, to: undefined, show: undefined, gpu: undefined };

/** A run, and then one of its jobs or machines. A file that names no run is listed as one. */
export function RecordingPicker({
  recordings,
  chosen,
  change,
}: {
  recordings: Recording[];
  chosen: Recording;
  change: ChangeView;
}): ReactNode {
  const runs = [...groupBy(recordings, ({ run_id, id }) => run_id ?? id).values()] as [Recording, ...Recording[]][];
  const siblings = runs.find((run) => run.includes(chosen)) ?? [chosen];
  const pick = (run: string): void => change({ ...CLEARED, run });
  return (
    <div className="col-span-full grid grid-cols-1 gap-4">
      <Select
        label="Run"
        value={siblings[0].id}
        options={runs.map(([first]) => [first.id, runName(first)])}
        onChange={pick}
      />
      {siblings.length > 1 && (
        <Select
          label={chosen.origin === 'own' ? 'Machine' : 'Job'}
          value={chosen.id}
          options={siblings.map(({ id, name }) => [id, name])}
          onChange={pick}
        />
      )}
    </div>
  );
}

export function LineControls({
  choice,
  names,
  change,
}: {
  choice: Choice;
  names: Names;
  change: ChangeView;
}): ReactNode {
  const { all, lines, quantities, drawn, assumed } = choice;
  const isOpen =
    assumed !== undefined || all.some((line) => isGpu(line) && line.hardware === null && line.traces.power_w);
  const rated = Object.entries(names.entries.gpu).flatMap(([key, { tdp_w }]) =>
    tdp_w ? [[key, `${labelOf(names, 'gpu', key)}, ${tdp_w} W`]] : [],
  );
  const keep =
    (name: string) =>
    (keys: string[]): void =>
      void (keys.length > 0 && change({ [name]: listed(keys) }));
  return (
    <div className="col-span-full grid grid-cols-1 gap-4">
      {isOpen && (
        <Select
          label="Draw the TDP of"
          value={assumed ?? ''}
          options={[['', 'No GPU'], ...rated]}
          onChange={(gpu): void => change({ gpu: gpu || undefined })}
        />
      )}
      {all.length > 1 && (
        <Chips
          label="Devices"
          options={all.map((line) => ({ key: line.key, label: isGpu(line) ? `GPU ${line.key}` : 'CPU' }))}
          values={lines.map(({ key }) => key)}
          onChange={keep('show')}
        />
      )}
      <Chips
        label="Readings"
        options={quantities.map((key) => ({ key, label: QUANTITIES[key].label }))}
        values={drawn}
        onChange={keep('draw')}
      />
    </div>
  );
}
