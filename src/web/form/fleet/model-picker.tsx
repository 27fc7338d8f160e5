import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { formatCount, plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { SelectField, TextField } from '../../fields/fields.tsx';
import type { LineUp } from './use-line-up.ts';

/** No model has this name. */
const OTHER = ' other';

/** Each name that is tried has every machine checked. */
const SETTLE_MS = 400;

export function ModelPicker({ lineUp: { candidates, model, present, choose } }: { lineUp: LineUp }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const settle = useEffectEvent(() => typed !== null && typed.trim() !== model && choose(typed.trim()));
  useEffect(() => {
    const timer = typed === null ? undefined : window.setTimeout(settle, SETTLE_MS);
    return (): void => window.clearTimeout(timer);
  }, [typed]);
  const isListed = candidates.some((candidate) => candidate.model.name === model);

  function change(value: string): void {
    setTyped(value === OTHER ? '' : null);
    choose(value === OTHER ? '' : value);
  }

  return (
    <div className="grid content-start gap-3 sm:col-span-2">
      <SelectField
        label="Model for all machines"
        hint="Each machine runs it under its own name for it, which its card below can change."
        value={typed === null ? model : OTHER}
        onChange={({ target }): void => change(target.value)}
      >
        {typed === null && !isListed && <option value={model}>{visible(model) || 'Choose a model'}</option>}
        {candidates.map(({ model: { name }, machines }) => (
          <option key={name} value={name}>
            {visible(name)} · on {formatCount(machines)} of {plural(present, 'machine')}
          </option>
        ))}
        <option value={OTHER}>Another model…</option>
      </SelectField>
      {typed !== null && (
        <TextField
          label="Name of the model"
          required
          maxLength={4096}
          placeholder="llama3.2:3b"
          hint="An Ollama tag, or hf:owner/repo:quant for the built-in engine."
          value={typed}
          onChange={({ target }): void => setTyped(target.value)}
          onBlur={(): void => void (typed.trim() !== model && choose(typed.trim()))}
          // Enter would start the run on the name as it was some keys ago.
          onKeyDown={(event): void => void (event.key === 'Enter' && event.preventDefault())}
        />
      )}
    </div>
  );
}
