import type { ReactNode, SubmitEvent } from 'react';
import type { Ownership } from '../../../core/doctor.ts';
import { useSetOwnership } from '../../data/actions.ts';
import { NumberField, readNumber } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';

/** Without the tail that 0.07 × 100 has in binary. */
const tidy = (value: number): number => Number(value.toPrecision(12));

const FIELDS = [
  { name: 'price_usd', label: 'Purchase price, US$', placeholder: 'Such as 4000', min: 0 },
  { name: 'lifetime_years', label: 'Lifetime, years', placeholder: 'Such as 3', min: 0.01, max: 30 },
  {
    name: 'utilization',
    label: 'Utilisation, %',
    placeholder: 'Such as 50',
    min: 0.01,
    max: 100,
    hint: 'How much of its life it serves.',
  },
  { name: 'usd_per_kwh', label: 'Electricity, US$ a kWh', placeholder: 'Such as 0.15', min: 0, max: 3 },
  {
    name: 'power_w',
    label: 'Power at the wall, W',
    placeholder: 'As metered',
    min: 2,
    required: false,
    hint: 'Under load. Optional.',
  },
] as const;

export function CostPanel({ machineId, ownership }: { machineId: string; ownership: Ownership | null }): ReactNode {
  const save = useSetOwnership(machineId);
  const stored = ownership && { ...ownership, utilization: tidy(100 * ownership.utilization) };

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const required = (name: string): number => Number(form.get(name));
    save.mutate({
      price_usd: required('price_usd'),
      lifetime_years: required('lifetime_years'),
      utilization: tidy(required('utilization') / 100),
      usd_per_kwh: required('usd_per_kwh'),
      power_w: readNumber(form, 'power_w') ?? null,
    });
  }

  return (
    <Panel title="Cost" aside="With these, its results get a cost per million tokens">
      <form aria-label="Cost" onSubmit={submit} onChange={(): void => save.reset()} className="divide-y *:p-4">
        {/* Keyed, so that the fields follow a change made in a terminal. */}
        <div key={JSON.stringify(ownership)} className="grid grid-cols-2 gap-x-3 gap-y-4 sm:grid-cols-3 lg:grid-cols-5">
          {FIELDS.map((field) => (
            <NumberField
              key={field.name}
              required
              step="any"
              defaultValue={stored?.[field.name] ?? undefined}
              {...field}
            />
          ))}
        </div>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-2">
          <Button type="submit" look="primary" disabled={save.isPending}>
            Save
          </Button>
          {ownership && (
            <Button disabled={save.isPending} onClick={(): void => save.mutate(null)}>
              Remove
            </Button>
          )}
          <p role="status" className="ml-2 text-[13px] text-muted">
            {save.isSuccess && (save.variables ? 'Saved. Earlier results are priced too.' : 'Removed.')}
          </p>
          <Problem error={save.error} />
        </div>
      </form>
    </Panel>
  );
}
