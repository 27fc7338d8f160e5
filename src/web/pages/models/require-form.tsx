import { Plus } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { CONTROL, Field, readText } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';
import { useChangePolicy } from './data.ts';

const HINT =
  'An Ollama tag such as llama3.2:3b, or a Hugging Face GGUF as hf:owner/repo:Q4_K_M. Separate several with commas.';

export function RequireForm(): ReactNode {
  const policy = useChangePolicy();

  function add(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const names = (readText(new FormData(form), 'models') ?? '').split(',').flatMap((name) => name.trim() || []);
    policy.mutate({ require: names }, { onSuccess: () => form.reset() });
  }

  return (
    <form onSubmit={add} className={`${PANEL} space-y-2 p-4`}>
      <Field label="Require a model of every machine" hint={HINT}>
        {(link): ReactNode => (
          <div className="flex max-w-xl gap-2 [&>button]:h-9">
            <input {...link} name="models" required autoComplete="off" spellCheck={false} className={CONTROL} />
            <Button type="submit" disabled={policy.isPending}>
              <Plus /> Require
            </Button>
          </div>
        )}
      </Field>
      <Problem error={policy.error} />
    </form>
  );
}
