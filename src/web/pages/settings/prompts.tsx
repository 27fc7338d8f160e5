import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import type { SavedPrompt } from '../../../core/preferences.ts';
import { visible } from '../../../core/text.ts';
import { useChangeSettings } from '../../data/settings.ts';
import { CONTROL, Field, readText, TextField } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';

export function SavedPrompts({ prompts }: { prompts: SavedPrompt[] }): ReactNode {
  const change = useChangeSettings();

  function add(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const element = event.currentTarget;
    const form = new FormData(element);
    const prompt = { name: readText(form, 'name') ?? '', text: readText(form, 'text') ?? '' };
    change.mutate((stored) => ({ prompts: [...stored.prompts, prompt] }), { onSuccess: () => element.reset() });
  }
  const remove = (name: string): void =>
    change.mutate((stored) => ({ prompts: stored.prompts.filter((prompt) => prompt.name !== name) }));

  return (
    <Panel title="Your prompts" aside="Offered in the race form, beside the samples">
      {prompts.length > 0 && (
        <ul aria-label="Your prompts" className="divide-y border-b">
          {prompts.map(({ name, text }) => (
            <li key={name} className="flex items-center gap-3 px-4 py-2.5">
              <div className="min-w-0 flex-1">
                <p className="wrap-anywhere font-medium">{visible(name)}</p>
                <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{visible(text)}</p>
              </div>
              <Button
                look="icon"
                aria-label={`Remove ${name}`}
                disabled={change.isPending}
                onClick={(): void => remove(name)}
              >
                <Trash2 />
              </Button>
            </li>
          ))}
        </ul>
      )}
      <form aria-label="Add a prompt" onSubmit={add} className="grid gap-x-3 gap-y-4 p-4 sm:grid-cols-[1fr_4fr]">
        <TextField label="Name" name="name" required maxLength={60} />
        <Field label="Prompt" hint="One that asks for a long answer gives every machine the same work.">
          {(link): ReactNode => <textarea {...link} name="text" required rows={2} className={CONTROL} />}
        </Field>
        <div className="col-span-full flex flex-wrap items-center gap-x-4 gap-y-2">
          <Button type="submit" disabled={change.isPending}>
            <Plus /> Add prompt
          </Button>
          <Problem error={change.error} />
        </div>
      </form>
    </Panel>
  );
}
