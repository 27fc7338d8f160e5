import { type ReactNode, useState } from 'react';
import { LIMITS, SWEEP_DEFAULTS } from '../../../core/defaults.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import type { SweepSpec } from '../../../core/spec.ts';
import {
  NumberField,
  NumbersField,
  readNumber,
  readNumbers,
  readText,
  SelectField,
  TextField,
} from '../../fields/fields.tsx';
import { Radios, When } from '../../fields/radios.tsx';
import { MoreSettings } from '../../form/more-settings.tsx';
import type { TextInput } from '../../form/room.ts';
import { type Common, CommonFields, TextForm } from '../../form/text-form.tsx';

const LOADS = ['Users at once', 'Requests a second', 'The most users within an SLO'] as const;
const [USERS, RATE, SEARCH] = LOADS;
type Load = (typeof LOADS)[number];

/** As with whole numbers, leading zeros are refused. */
const DECIMAL = String.raw`((0|[1-9]\d*)(\.\d+)?|\.\d+)`;

/** A field that is empty or does not apply is left out, so the hub's default for this method and load holds. */
function toSpec(form: FormData, common: Common): TextInput {
  return {
    kind: 'sweep',
    ...common,
    method: readText(form, 'method') as SweepSpec['method'],
    concurrency: readNumbers(form, 'concurrency'),
    rate: readNumbers(form, 'rate'),
    arrival: readText(form, 'arrival') as SweepSpec['arrival'] | undefined,
    find_max: form.has('find_max'),
    slo: readText(form, 'slo'),
    isl: readNumber(form, 'isl'),
    osl: readNumber(form, 'osl'),
    shared_prefix: readNumber(form, 'shared_prefix'),
    requests: readNumber(form, 'requests'),
    duration_s: readNumber(form, 'duration_s'),
  };
}

function LoadFields({ load }: { load: Load }): ReactNode {
  return (
    <>
      <When is={load === USERS}>
        <div className="col-span-full lg:col-span-3">
          <NumbersField
            label="Concurrency"
            name="concurrency"
            defaultValue={SWEEP_DEFAULTS.concurrency.join(', ')}
            hint="Each number is a point on the curve."
          />
        </div>
      </When>
      <When is={load === RATE}>
        <div className="sm:col-span-2">
          <NumbersField
            label="Rates"
            name="rate"
            defaultValue="0.5, 1, 2"
            pattern={String.raw`\s*${DECIMAL}([,\s]+${DECIMAL})*[,\s]*`}
            title="Numbers, parted by commas: 0.5, 1, 2"
            hint="Each is a point. No request waits for another to end."
          />
        </div>
        <SelectField label="Arrival" name="arrival">
          <option value="poisson">Poisson</option>
          <option value="constant">Constant</option>
        </SelectField>
      </When>
      <When is={load === SEARCH}>
        <input type="hidden" name="find_max" />
        <div className="col-span-full lg:col-span-3">
          <NumberField
            label="Most users to try"
            name="concurrency"
            max={LIMITS.concurrency}
            placeholder="Automatic"
            hint="Pitwall chooses the points, and closes in on the most users that meet the SLO."
          />
        </div>
      </When>
      <div className="col-span-full lg:col-span-3">
        <TextField
          label="SLO"
          name="slo"
          required={load === SEARCH}
          placeholder={load === SEARCH ? undefined : 'None'}
          hint="Limits on latency and speed, such as p99_ttft_ms<=500,median_intvty>=30"
        />
      </div>
    </>
  );
}

export function SweepForm({ members }: { members: MemberView[] }): ReactNode {
  const { isl, osl, temperature } = SWEEP_DEFAULTS;
  const [load, setLoad] = useState<Load>(USERS);
  const [method, setMethod] = useState('pitwall');
  // InferenceX's recipe has no rate, duration or shared prefix, and a temperature of its own.
  const isOwn = method === 'pitwall';
  return (
    <TextForm members={members} kind="sweep" toSpec={toSpec}>
      <Radios label="Load" options={LOADS} value={load} disabled={isOwn ? [] : [RATE]} onChange={setLoad} />
      <LoadFields load={load} />
      <NumberField label="Input tokens" name="isl" required max={LIMITS.tokens} defaultValue={isl} />
      <NumberField label="Output tokens" name="osl" required max={LIMITS.tokens} defaultValue={osl} />
      <SelectField label="Method" name="method" value={method} onChange={({ target }): void => setMethod(target.value)}>
        <option value="pitwall">Pitwall</option>
        <option value="inferencex" disabled={load === RATE}>
          InferenceX
        </option>
      </SelectField>
      <NumberField label="Requests per point" name="requests" max={LIMITS.requests} placeholder="Automatic" />
      <When is={isOwn}>
        <NumberField
          label="Seconds per point"
          name="duration_s"
          min={0}
          max={LIMITS.seconds}
          step="any"
          placeholder="No limit"
        />
      </When>
      <NumberField label="Repeats" name="repeat" required max={LIMITS.repeat} defaultValue={1} />
      <MoreSettings>
        <When is={isOwn}>
          <NumberField label="Shared prefix tokens" name="shared_prefix" min={0} placeholder="None" />
        </When>
        <CommonFields warmup={null} temperature={isOwn ? temperature : null} />
      </MoreSettings>
    </TextForm>
  );
}
