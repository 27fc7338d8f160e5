import { type ReactNode, useState } from 'react';
import type { Comparison } from '../../../core/compare/comparison.ts';
import { comparisonMarkdown } from '../../../core/compare/markdown.ts';
import type { Run } from '../../../core/run.ts';
import { Check } from '../../fields/toggles.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Problem } from '../../ui/states.tsx';
import { useChangeState, useRunSearch } from '../link.ts';

interface Props {
  run: Run;
  /** The id of the other run. It goes into the URL with any change, so that the link outlasts the pin. */
  against: string;
}

export function Threshold({ run, against, percent }: Props & { percent: number }): ReactNode {
  const change = useChangeState(run);
  // What is being typed may not be a threshold yet.
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <label className="flex items-center gap-2">
      Threshold
      <input
        type="number"
        required
        min={0}
        max={1000}
        step="any"
        className="h-8 w-16 rounded-md border border-edge bg-panel px-2 tabular-nums outline-offset-0 invalid:border-bad"
        value={typed ?? percent}
        onChange={({ target }): void => {
          setTyped(target.value);
          if (target.validity.valid) change({ against, threshold: target.valueAsNumber }, true);
        }}
        onBlur={(): void => setTyped(null)}
      />
      %
    </label>
  );
}

export function CopyMarkdown({ comparison }: { comparison: Comparison }): ReactNode {
  const [isRefused, setRefused] = useState(false);
  const command = `pitwall compare ${comparison.a.id} ${comparison.b.id} --markdown`;
  return (
    <>
      <CopyButton text={comparisonMarkdown(comparison).join('\n')} onRefused={(): void => setRefused(true)}>
        Copy as Markdown
      </CopyButton>
      <Problem error={isRefused && `The browser would not copy it. Run: ${command}`} />
    </>
  );
}

export function AnyModel({ run, against }: Props): ReactNode {
  const { models } = useRunSearch();
  const change = useChangeState(run);
  return (
    <Check
      label={`Compare across ${run.kind === 'image' ? 'checkpoints' : 'models'}`}
      isOn={models === 'any'}
      onChange={(isOn): void => change({ against, models: isOn ? 'any' : undefined }, true)}
    />
  );
}
