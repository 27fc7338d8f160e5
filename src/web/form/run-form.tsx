import { Play, ServerOff } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useEffect, useRef, useState } from 'react';
import { LIMITS } from '../../core/defaults.ts';
import type { MemberView as Advert } from '../../core/fleet/member.ts';
import type { Spec, SpecInput } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';
import { useStartRun } from '../data/actions.ts';
import { useHubBusy } from '../data/live.ts';
import { useMachines } from '../data/queries.ts';
import { Button } from '../ui/button.tsx';
import { Panel } from '../ui/panel.tsx';
import { Empty, Pending, Problem } from '../ui/states.tsx';
import { NumberField, readNumber } from './fields.tsx';
import { LanePicker, readLanes } from './lane-picker.tsx';

/** The part of a spec that every kind of run has. */
export type Common = Pick<SpecInput, 'lanes' | 'repeat' | 'temperature' | 'context' | 'seed'> & { warmup?: number };

export const FIELD_GRID = 'grid grid-cols-2 gap-x-3 gap-y-4 sm:grid-cols-3 lg:grid-cols-6';

interface Props {
  kind: Spec['kind'];
  toSpec(form: FormData, common: Common): SpecInput;
  children: ReactNode;
}

function specOf(element: HTMLFormElement, toSpec: Props['toSpec']): SpecInput {
  const form = new FormData(element);
  return toSpec(form, {
    lanes: readLanes(form),
    repeat: readNumber(form, 'repeat'),
    warmup: readNumber(form, 'warmup'),
    temperature: readNumber(form, 'temperature'),
    context: readNumber(form, 'context'),
    seed: readNumber(form, 'seed'),
  });
}

export function RunForm(props: Props): ReactNode {
  const machines = useMachines(useHubBusy());
  if (!machines.data) return <Pending what="The list of engines" query={machines} />;
  const [advert] = machines.data.machines;
  if (advert) return <FormFor advert={advert} {...props} />;
  return (
    <Empty icon={ServerOff} title="This hub has no machine to run on">
      Start it without <code>--no-agent</code>, or run <code>pitwall {props.kind}</code> in a terminal.
    </Empty>
  );
}

/** Long enough for a number to be typed whole, and for the fields that a choice turns on to be in the form. */
const SETTLE_MS = 250;

function FormFor({ advert, kind, toSpec, children }: Props & { advert: Advert }): ReactNode {
  const busy = useHubBusy();
  const start = useStartRun();
  const element = useRef<HTMLFormElement>(null);
  const [edits, setEdits] = useState(0);
  const [draft, setDraft] = useState<SpecInput | null>(null);
  useEffect(() => {
    const read = (): void => setDraft(element.current && specOf(element.current, toSpec));
    const timer = window.setTimeout(read, edits > 0 ? SETTLE_MS : 0);
    return (): void => window.clearTimeout(timer);
  }, [edits, toSpec]);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    start.mutate(specOf(event.currentTarget, toSpec));
  }

  return (
    <Panel title={`New ${kind}`} aside={`On ${visible(advert.name)}`}>
      <form
        ref={element}
        aria-label={`New ${kind}`}
        onSubmit={submit}
        onChange={(): void => setEdits(edits + 1)}
        className="divide-y *:p-4"
      >
        <LanePicker engines={advert.engines} draft={draft} />
        <div className={FIELD_GRID}>{children}</div>
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <Button type="submit" look="primary" disabled={busy || start.isPending}>
            <Play /> Start {kind}
          </Button>
          {busy && <p className="text-[13px] text-muted">One job runs at a time, so that none slows another.</p>}
          <Problem error={start.error} />
        </div>
      </form>
    </Panel>
  );
}

/** The fields behind `Common`, but for repeats. A null warm-up is left to the job; a null temperature is not offered. */
export function CommonFields(defaults: { warmup: number | null; temperature: number | null }): ReactNode {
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
      <NumberField label="Context tokens" name="context" min={16} max={LIMITS.tokens} placeholder="Automatic" />
      <NumberField label="Seed" name="seed" min={0} placeholder="Not fixed" />
    </>
  );
}
