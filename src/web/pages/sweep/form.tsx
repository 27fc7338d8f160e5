import type { ReactNode } from 'react';
import { LIMITS, SWEEP_DEFAULTS } from '../../../core/defaults.ts';
import type { SpecInput } from '../../../core/spec.ts';
import { NumberField, NumbersField, readNumber, readNumbers } from '../../form/fields.tsx';
import { type Common, CommonFields, RunForm } from '../../form/run-form.tsx';

function toSpec(form: FormData, common: Common): SpecInput {
  return {
    kind: 'sweep',
    ...common,
    concurrency: readNumbers(form, 'concurrency'),
    isl: readNumber(form, 'isl'),
    osl: readNumber(form, 'osl'),
    requests: readNumber(form, 'requests'),
  };
}

export function SweepForm(): ReactNode {
  const { concurrency, isl, osl, temperature } = SWEEP_DEFAULTS;
  return (
    <RunForm kind="sweep" toSpec={toSpec}>
      <div className="col-span-full lg:col-span-3">
        <NumbersField
          label="Concurrency"
          name="concurrency"
          defaultValue={concurrency.join(', ')}
          hint="Users at once. Each number is a point on the curve."
        />
      </div>
      <NumberField label="Input tokens" name="isl" required max={LIMITS.tokens} defaultValue={isl} />
      <NumberField label="Output tokens" name="osl" required max={LIMITS.tokens} defaultValue={osl} />
      <NumberField label="Requests per point" name="requests" max={LIMITS.requests} placeholder="Automatic" />
      <CommonFields repeat={1} warmup={null} temperature={temperature} />
    </RunForm>
  );
}
