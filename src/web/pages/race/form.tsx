import { type ReactNode, useState } from 'react';
import { LIMITS, RACE_DEFAULTS } from '../../../core/defaults.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import { useSettings } from '../../data/settings.ts';
import { NumberField, NumbersField, readNumber, readNumbers, readText } from '../../fields/fields.tsx';
import { Radios } from '../../fields/radios.tsx';
import { PromptField } from '../../form/prompt-field.tsx';
import type { TextInput } from '../../form/room.ts';
import { type Common, CommonFields, TextForm } from '../../form/text-form.tsx';
import { Loading } from '../../ui/states.tsx';

const INPUTS = ['A written prompt', 'Prompts of set lengths'] as const;

function toSpec(form: FormData, common: Common): TextInput {
  return {
    kind: 'race',
    ...common,
    prompt: readText(form, 'prompt'),
    isl: readNumbers(form, 'isl'),
    max_tokens: readNumber(form, 'max_tokens'),
  };
}

export function RaceForm({ members }: { members: MemberView[] }): ReactNode {
  const [input, setInput] = useState<(typeof INPUTS)[number]>(INPUTS[0]);
  const written = input === INPUTS[0];
  const settings = useSettings();
  if (settings.isPending) return <Loading />;
  const defaults = settings.data ?? RACE_DEFAULTS;
  return (
    <TextForm members={members} kind="race" toSpec={toSpec}>
      <Radios label="Input" options={INPUTS} value={input} onChange={setInput} />
      {/* A disabled field is not sent, yet keeps what was typed in it. */}
      <fieldset hidden={!written} disabled={!written} className="col-span-full">
        <PromptField />
      </fieldset>
      <fieldset hidden={written} disabled={written} className="col-span-full">
        <NumbersField
          label="Prompt lengths"
          name="isl"
          defaultValue="128, 1024"
          hint="In tokens. Each is ranked apart, since the winner changes with length."
        />
      </fieldset>
      <NumberField
        label="Max tokens"
        name="max_tokens"
        required
        max={LIMITS.tokens}
        defaultValue={defaults.max_tokens}
      />
      <NumberField label="Repeats" name="repeat" required max={LIMITS.repeat} defaultValue={defaults.repeat} />
      <CommonFields {...defaults} />
    </TextForm>
  );
}
