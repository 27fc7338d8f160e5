import { type ReactNode, type RefObject, useState } from 'react';
import { plural } from '../../../core/format.ts';
import { laneNames } from '../../../core/lane-names.ts';
import type { AnyRun } from '../../../core/run.ts';
import { runNoun } from '../../../core/run-nouns.ts';
import { listSome, visible } from '../../../core/text.ts';
import { useDeleteRuns } from '../../data/actions.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { formatTime } from '../../ui/time.ts';

interface Props {
  runs: AnyRun[];
  /** Takes the focus back, since the menu item that opened the dialog is gone by then. */
  opener: RefObject<HTMLElement | null>;
  onClose(): void;
}

function describe(runs: AnyRun[]): { title: string; subject: string } {
  const [run] = runs;
  if (!run || runs.length > 1)
    return { title: plural(runs.length, 'run'), subject: 'They will be deleted with all their' };
  if (!run.spec) return { title: 'this run', subject: `Run ${visible(run.id)} will be deleted with all its` };
  const noun = runNoun(run.kind);
  const lanes = visible(listSome(laneNames(run.spec), 4));
  const what = `The ${noun} of ${lanes} from ${formatTime(run.started_at)}`;
  return { title: `this ${noun}`, subject: `${what} will be deleted with all its` };
}

export function DeleteDialog({ runs: chosen, opener, onClose }: Props): ReactNode {
  const remove = useDeleteRuns();
  // What is asked about stays what is deleted, however the list changes behind the dialog.
  const [runs] = useState(chosen);
  const { title, subject } = describe(runs);
  const ids = runs.map(({ id }) => id);
  return (
    <Confirm
      title={`Delete ${title}?`}
      description={`${subject} results${runs.some(({ kind }) => kind === 'image') ? ' and pictures' : ''}. This cannot be undone.`}
      no={runs.length > 1 ? 'Keep them' : 'Keep it'}
      action={remove}
      opener={opener}
      onConfirm={(): void => remove.mutate(ids, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}
