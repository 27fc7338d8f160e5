import { type ReactNode, useCallback, useState } from 'react';
import { LIMITS } from '../../../core/defaults.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import { IMAGE_DEFAULTS, IMAGE_LIMITS } from '../../../core/image/defaults.ts';
import { firstSeed, type Graph, modelOf, soleCheckpoint } from '../../../core/image/workflow.ts';
import type { SpecInput } from '../../../core/spec.ts';
import { NumberField, readNumber, readText } from '../../fields/fields.tsx';
import { Radios, When } from '../../fields/radios.tsx';
import { MoreSettings } from '../../form/more-settings.tsx';
import { RunForm } from '../../form/run-form.tsx';
import { checkpointsOf } from './lanes.ts';
import { NotReady } from './not-ready.tsx';
import { useImageRoster } from './roster.tsx';
import { Offered, Prompts, SeedField, SizeFields } from './settings.tsx';
import { WorkflowField } from './workflow-field.tsx';

const SOURCES = ['A prompt', 'Your own workflow'] as const;

const NUMBERS = ['steps', 'cfg', 'width', 'height', 'count', 'repeat', 'warmup', 'timeout_s'];
const TEXTS = ['prompt', 'negative_prompt', 'sampler', 'scheduler'];

/** A field that is empty or does not apply is left to the hub's default. */
function toSpec(form: FormData, workflow: Graph | null): SpecInput {
  return {
    kind: 'image',
    lanes: [],
    ...Object.fromEntries(NUMBERS.map((name) => [name, readNumber(form, name)])),
    ...Object.fromEntries(TEXTS.map((name) => [name, readText(form, name)])),
    seed: readNumber(form, 'seed') ?? null,
    workflow,
  };
}

export function ImageForm({ members }: { members: MemberView[] }): ReactNode {
  const [source, setSource] = useState<(typeof SOURCES)[number]>(SOURCES[0]);
  const [workflow, setWorkflow] = useState<Graph | null>(null);
  const isStandard = source === SOURCES[0];
  const used = isStandard ? null : workflow;
  const roster = useImageRoster(members, used && soleCheckpoint(used) === null ? modelOf(used) : null);
  const read = useCallback((form: FormData) => toSpec(form, used), [used]);
  // Once there has been a form it stays, so that a reset of ComfyUI loses nothing that was typed.
  if (isStandard && roster.checkpoint === null && checkpointsOf(members.filter(({ online }) => online)).length === 0) {
    return <NotReady members={members} onWorkflow={(): void => setSource(SOURCES[1])} />;
  }

  function load(next: Graph | null): void {
    setWorkflow(next);
    const named = next && soleCheckpoint(next);
    if (named) roster.choose(named);
  }

  const engines = roster.entrants.map(({ engine }) => engine);
  const { steps, cfg, count, repeat, warmup, timeout_s } = IMAGE_DEFAULTS;
  const seed = (used && firstSeed(used)) ?? IMAGE_DEFAULTS.seed;
  const images = { required: true, max: IMAGE_LIMITS.images };
  return (
    <RunForm kind="image" members={members} roster={roster} toSpec={read}>
      <Radios label="What to draw" options={SOURCES} value={source} onChange={setSource} />
      <When is={isStandard}>
        <Prompts />
        <SizeFields />
        <NumberField label="Steps" name="steps" required max={IMAGE_LIMITS.steps} defaultValue={steps} />
        <Offered label="Sampler" name="sampler" engines={engines} />
        <Offered label="Scheduler" name="scheduler" engines={engines} />
      </When>
      <When is={!isStandard}>
        <WorkflowField entrants={roster.entrants} workflow={workflow} onChange={load} />
      </When>
      <SeedField key={seed} first={seed} />
      <NumberField label="Images in a repeat" name="count" defaultValue={count} {...images} />
      <NumberField label="Repeats" name="repeat" defaultValue={repeat} {...images} />
      <MoreSettings>
        <When is={isStandard}>
          <NumberField label="CFG" name="cfg" required min={0} max={100} step="any" defaultValue={cfg} />
        </When>
        <NumberField label="Warm-up images" name="warmup" min={0} defaultValue={warmup} {...images} />
        <NumberField
          label="Seconds for an image"
          name="timeout_s"
          required
          max={LIMITS.seconds}
          defaultValue={timeout_s}
        />
      </MoreSettings>
    </RunForm>
  );
}
