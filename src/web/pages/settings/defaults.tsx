import type { ReactNode, SubmitEvent } from 'react';
import { LIMITS, RACE_DEFAULTS } from '../../../core/defaults.ts';
import type { Preferences } from '../../../core/preferences.ts';
import { useChangeSettings } from '../../data/settings.ts';
import { NumberField, readNumber } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';

const FIELDS = [
  { name: 'max_tokens', label: 'Max tokens', max: LIMITS.tokens },
  { name: 'repeat', label: 'Repeats', max: LIMITS.repeat },
  { name: 'warmup', label: 'Warm-up requests', min: 0, max: LIMITS.repeat },
  { name: 'temperature', label: 'Temperature', min: 0, max: 2, step: 'any' },
  { name: 'context', label: 'Context tokens', min: 16, max: LIMITS.tokens, required: false, placeholder: 'Automatic' },
] as const;

export function RaceDefaults({ settings }: { settings: Preferences }): ReactNode {
  const change = useChangeSettings();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    change.mutate(() => Object.fromEntries(FIELDS.map(({ name }) => [name, readNumber(form, name) ?? null])));
  }

  return (
    <Panel title="Race defaults" aside="What the race form starts with, in every browser">
      <form
        aria-label="Race defaults"
        onSubmit={submit}
        onChange={(): void => change.reset()}
        onReset={(): void => change.mutate(() => ({ ...RACE_DEFAULTS, context: null }))}
        className="divide-y *:p-4"
      >
        <div className="grid grid-cols-2 gap-x-3 gap-y-4 sm:grid-cols-3 lg:grid-cols-5">
          {FIELDS.map((field) => (
            // Keyed, so that a field follows what is stored.
            <NumberField
              key={`${field.name} ${settings[field.name]}`}
              required
              defaultValue={settings[field.name] ?? ''}
              {...field}
            />
          ))}
        </div>
        <div className="flex flex-wrap items-center gap-2">
          <Button type="submit" look="primary" disabled={change.isPending}>
            Save
          </Button>
          <Button type="reset" disabled={change.isPending}>
            Restore defaults
          </Button>
          <p role="status" className="ml-2 text-[13px] text-muted">
            {change.isSuccess && 'Saved.'}
          </p>
          <Problem error={change.error} />
        </div>
      </form>
    </Panel>
  );
}
