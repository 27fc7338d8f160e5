import { type KeyboardEvent, type ReactNode, use, useRef } from 'react';
import { DEFAULT_PROMPT } from '../../core/defaults.ts';
import { CONTROL, Field } from '../fields/fields.tsx';
import { FirstLane } from './draft.ts';
import { SamplePrompts } from './sample-prompts.tsx';

export function startOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  // Enter also confirms a word in an input method, and a touch keyboard has no Shift+Enter.
  const isComposing = event.nativeEvent.isComposing || event.keyCode === 229;
  if (event.key !== 'Enter' || event.shiftKey || isComposing || matchMedia('(pointer: coarse)').matches) return;
  event.preventDefault();
  // By the button, which knows when nothing may start.
  if (!event.repeat) event.currentTarget.form?.querySelector<HTMLElement>('[type=submit]')?.click();
}

export function PromptField(): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);

  function fill(text: string): void {
    if (!area.current) return;
    area.current.value = text;
    area.current.dispatchEvent(new Event('input', { bubbles: true }));
  }

  return (
    <Field
      label="Prompt"
      hint="Leave it empty for the standard prompt, which asks for a long answer. Enter starts the race; Shift+Enter adds a line."
      beside={<SamplePrompts lane={use(FirstLane)} onPick={fill} />}
    >
      {(link): ReactNode => (
        <textarea
          {...link}
          ref={area}
          name="prompt"
          rows={3}
          className={CONTROL}
          placeholder={DEFAULT_PROMPT}
          onKeyDown={startOnEnter}
        />
      )}
    </Field>
  );
}
