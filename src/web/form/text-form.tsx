// What the forms of a race and a sweep share: lanes of language models, and how those are asked.
import { type ReactNode, useCallback } from 'react';
import { LIMITS } from '../../core/defaults.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { TextSpec } from '../../core/spec.ts';
import { NumberField, readNumber } from '../fields/fields.tsx';
import { textEngines } from '../fleet/engines.ts';
import { Entries } from './fleet/entries.tsx';
import { ModelPicker } from './fleet/model-picker.tsx';
import { useLineUp } from './fleet/use-line-up.ts';
import { LanePicker, readLanes } from './lane-picker.tsx';
import type { TextInput } from './room.ts';
import { aloneOf, type Roster } from './roster.ts';
import { RunForm } from './run-form.tsx';

export type Common = Pick<TextInput, 'lanes' | 'repeat' | 'temperature' | 'context' | 'seed'> & { warmup?: number };

function readCommon(form: FormData): Common {
  return {
    lanes: readLanes(form),
    repeat: readNumber(form, 'repeat'),
    warmup: readNumber(form, 'warmup'),
    temperature: readNumber(form, 'temperature'),
    context: readNumber(form, 'context'),
    seed: readNumber(form, 'seed'),
  };
}

const NOBODY: MemberView[] = [];

function useModelRoster(members: MemberView[]): Roster {
  const alone = aloneOf(members);
  const lineUp = useLineUp(alone ? NOBODY : members);
  const { model, keys, lanes, matching, change } = lineUp;
  return {
    lanes: alone ? null : lanes,
    matching,
    wanted: 'Choose a model, and include at least one machine.',
    picker: (draft): ReactNode =>
      alone ? (
        <LanePicker engines={textEngines(alone.engines)} draft={draft as TextInput | null} />
      ) : (
        <ModelPicker lineUp={lineUp} />
      ),
    entries: (member, own, clearances): ReactNode => (
      <Entries
        {...{ member, model, keys, clearances }}
        entries={own.map(({ machine: _, ...entry }) => entry)}
        onChange={(entries): void => change(member.id, entries)}
      />
    ),
  };
}

interface Props {
  kind: TextSpec['kind'];
  members: MemberView[];
  toSpec(form: FormData, common: Common): TextInput;
  children: ReactNode;
}

export function TextForm({ toSpec, ...props }: Props): ReactNode {
  const read = useCallback((form: FormData) => toSpec(form, readCommon(form)), [toSpec]);
  return <RunForm roster={useModelRoster(props.members)} toSpec={read} {...props} />;
}

interface Defaults {
  warmup: number | null;
  temperature: number | null;
  context?: number | null;
}

/** The fields behind `Common`, but for repeats. A null warm-up is left to the job; a null temperature is not offered. */
export function CommonFields(defaults: Defaults): ReactNode {
  return (
    <>
      <NumberField
        label="Warm-up requests"
        name="warmup"
        min={0}
        defaultValue={defaults.warmup ?? ''}
        placeholder="Automatic"
      />
      {defaults.temperature !== null && (
        <NumberField
          label="Temperature"
          name="temperature"
          required
          min={0}
          max={2}
          step="any"
          defaultValue={defaults.temperature}
        />
      )}
      <NumberField
        label="Context tokens"
        name="context"
        min={16}
        max={LIMITS.tokens}
        defaultValue={defaults.context ?? ''}
        placeholder="Automatic"
      />
      <NumberField label="Seed" name="seed" min={0} placeholder="Not fixed" />
    </>
  );
}
