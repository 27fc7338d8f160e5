import type { ReactNode } from 'react';
import type { ModelCopy } from '../../../core/fleet/models.ts';
import { formatBytes } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { useChangeOn } from './data.ts';

interface Props {
  machine: { id: string; name: string };
  copy: ModelCopy;
  isRequired: boolean;
  onClose(): void;
}

export function DeleteDialog({ machine, copy, isRequired, onClose }: Props): ReactNode {
  const remove = useChangeOn(machine.id, 'delete');
  const { engine, name, size_bytes } = copy;
  const keeper = copy.framework === 'built-in' ? "Pitwall's models folder" : `Ollama at ${engine}`;
  const size = size_bytes === null ? 'is' : `takes ${formatBytes(size_bytes)}`;
  const again = isRequired ? ' It is required, so the next sync will download it again.' : '';
  return (
    <Confirm
      title={`Delete ${visible(name)} from ${visible(machine.name)}?`}
      description={`It ${size} in ${visible(keeper)}. Its results stay.${again}`}
      action={remove}
      onConfirm={(): void => remove.mutate({ engine, model: name }, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}
