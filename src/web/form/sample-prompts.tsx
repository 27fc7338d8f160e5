import { useMutation } from '@tanstack/react-query';
import { ChevronDown, PenLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { SAMPLE_PROMPTS } from '../../core/sample-prompts.ts';
import type { Lane } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';
import { request } from '../data/http.ts';
import { useHubBusy } from '../data/live.ts';
import { useSettings } from '../data/settings.ts';
import { Menu, MenuItem } from '../ui/menu.tsx';

interface Props {
  /** Whose model can be asked to write one. */
  lane: Lane | undefined;
  onPick(text: string): void;
}

export function SamplePrompts({ lane, onPick }: Props): ReactNode {
  const saved = useSettings().data?.prompts ?? [];
  const busy = useHubBusy();
  const compose = useMutation({
    mutationFn: (writer: Lane) => request<{ prompt: string }>('POST', '/api/prompts/compose', writer),
  });
  const trigger = (
    <button type="button" className="action flex shrink-0 items-center gap-0.5 text-xs">
      Samples <ChevronDown className="size-3.5" />
    </button>
  );
  return (
    <span className="flex min-w-0 items-center gap-2.5 text-xs">
      <Menu trigger={trigger}>
        {[...saved, ...SAMPLE_PROMPTS].map(({ name, text }) => (
          <MenuItem
            key={name + text}
            onSelect={(): void => {
              // What the model was still writing would otherwise replace this.
              compose.reset();
              onPick(text);
            }}
          >
            {visible(name)}
          </MenuItem>
        ))}
        <MenuItem
          disabled={!lane || busy || compose.isPending}
          onSelect={(): void => lane && compose.mutate(lane, { onSuccess: ({ prompt }) => onPick(prompt) })}
        >
          <PenLine /> Have the model write one
        </MenuItem>
      </Menu>
      <span
        role="status"
        title={compose.error?.message}
        className={`truncate ${compose.error ? 'text-bad' : 'text-muted'}`}
      >
        {compose.isPending ? 'The model is writing…' : visible(compose.error?.message ?? '')}
      </span>
    </span>
  );
}
