import { type ReactNode, type SubmitEvent, useEffect, useState } from 'react';
import type { FitQuestion } from '../../data/fit.ts';
import { CONTROL, Field, SelectField } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import type { Holding, Holdings } from './holdings.ts';
import { about, aboutTyped } from './question.ts';

interface Props {
  question: FitQuestion;
  holdings: Holdings;
  /** The one of them that is asked about. */
  chosen: Holding | undefined;
  onChange(change: FitQuestion): void;
}

export function ModelFields({ question, holdings: { models, isFleet }, chosen, onChange }: Props): ReactNode {
  const named = question.model ?? question.size ?? '';
  const [text, setText] = useState(named);
  useEffect(() => setText(named), [named]);

  // Only on submitting, since a name may send the hub to Hugging Face or Ollama's registry.
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = text.trim();
    if (typed === named) return;
    const own = models.find(({ subject }) => subject.model === typed);
    onChange(own ? about(own.subject) : aboutTyped(typed));
  }

  function choose(index: string): void {
    const choice = models[Number(index)];
    if (choice) onChange(about(choice.subject));
  }

  return (
    <div className="flex flex-col gap-4 p-4">
      <form onSubmit={submit}>
        <Field label="Model" hint="An Ollama tag, a Hugging Face repository, or a size such as 40GB.">
          {(link): ReactNode => (
            <div className="flex gap-2 [&>button]:h-9">
              <input
                {...link}
                required
                value={text}
                onChange={({ target }): void => setText(target.value)}
                autoComplete="off"
                autoCapitalize="none"
                spellCheck={false}
                className={CONTROL}
              />
              <Button type="submit" look="primary">
                Check
              </Button>
            </div>
          )}
        </Field>
      </form>
      {models.length > 0 && (
        <SelectField
          label={isFleet ? 'Or one that a machine has' : 'Or one on this machine'}
          value={chosen ? models.indexOf(chosen) : ''}
          onChange={({ target }): void => choose(target.value)}
        >
          {!chosen && <option value="">Choose…</option>}
          {[...new Set(models.map(({ group }) => group))].map((group) => (
            <optgroup key={group} label={group}>
              {models.map(
                (one, index) =>
                  one.group === group && (
                    <option key={one.subject.model} value={index}>
                      {one.label}
                    </option>
                  ),
              )}
            </optgroup>
          ))}
        </SelectField>
      )}
    </div>
  );
}
