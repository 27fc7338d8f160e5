import { type ChangeEvent, type ReactNode, useState } from 'react';
import { plural } from '../../../core/format.ts';
import type { Graph } from '../../../core/image/workflow.ts';
import { listSome, visible } from '../../../core/text.ts';
import { CONTROL, Field } from '../../fields/fields.tsx';
import { Problem } from '../../ui/states.tsx';
import type { Entrant } from './lanes.ts';
import { readWorkflow } from './workflow.ts';

function OptedIn({ entrants }: { entrants: Entrant[] }): ReactNode {
  const names = (takes: boolean): string =>
    visible(
      listSome(
        entrants.filter(({ engine }) => Boolean(engine.takes_workflows) === takes).map(({ member }) => member.name),
        6,
      ),
    );
  const [willing, others] = [names(true), names(false)];
  return (
    <p className="wrap-anywhere text-muted text-xs leading-5">
      {willing && `Opted in: ${willing}. `}
      {others && (
        <>
          Not opted in: {others}. A workflow can run any node that ComfyUI has, so a machine takes one only with{' '}
          <code>comfyui.allow_workflows: true</code> in its agent's file.
        </>
      )}
    </p>
  );
}

interface Props {
  entrants: Entrant[];
  workflow: Graph | null;
  onChange(workflow: Graph | null): void;
}

export function WorkflowField({ entrants, workflow, onChange }: Props): ReactNode {
  const [error, setError] = useState<unknown>(null);

  async function pick({ target }: ChangeEvent<HTMLInputElement>): Promise<void> {
    const [file] = target.files ?? [];
    setError(null);
    onChange(null);
    // The form cannot be sent until the file has been read, or it would run the standard graph instead.
    target.setCustomValidity("Choose a workflow in ComfyUI's API format.");
    try {
      const read = file && (await readWorkflow(file));
      if (!read || target.files?.[0] !== file) return;
      target.setCustomValidity('');
      onChange(read);
    } catch (thrown) {
      if (target.files?.[0] === file) setError(thrown);
    }
  }

  const hint = workflow
    ? `${plural(Object.keys(workflow).length, 'node')}. It brings its own prompt, steps, sampler and size.`
    : 'From Export (API) in ComfyUI. It brings its own prompt, steps, sampler and size.';
  return (
    <div className="col-span-full space-y-1.5">
      <Field label="Workflow file" hint={hint}>
        {(link): ReactNode => (
          <input
            {...link}
            type="file"
            accept=".json,application/json"
            required
            className={`${CONTROL} cursor-pointer text-muted file:mr-3 file:cursor-pointer file:font-medium file:text-link`}
            onChange={pick}
          />
        )}
      </Field>
      <Problem error={error} />
      <OptedIn entrants={entrants} />
    </div>
  );
}
