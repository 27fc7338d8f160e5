import { type ReactNode, useState } from 'react';
import type { EngineInfo } from '../../../core/catalog.ts';
import { IMAGE_DEFAULTS, IMAGE_LIMITS } from '../../../core/image/defaults.ts';
import { visible } from '../../../core/text.ts';
import { CONTROL, Field, NumberField, SelectField } from '../../fields/fields.tsx';
import { When } from '../../fields/radios.tsx';
import { startOnEnter } from '../../form/prompt-field.tsx';
import { offeredBy } from './lanes.ts';

const SIZES = ['512 × 512', '768 × 768', '1024 × 1024', '1152 × 896', '1344 × 768', '1536 × 640'];
const CUSTOM = 'Custom';

export function Prompts(): ReactNode {
  const area = { rows: 2, maxLength: IMAGE_LIMITS.promptCharacters, className: CONTROL, onKeyDown: startOnEnter };
  return (
    <>
      <div className="col-span-full lg:col-span-4">
        <Field
          label="Prompt"
          hint="Leave it empty for the standard prompt. Enter starts the race; Shift+Enter adds a line."
        >
          {(link): ReactNode => <textarea {...link} {...area} name="prompt" placeholder={IMAGE_DEFAULTS.prompt} />}
        </Field>
      </div>
      <div className="col-span-full lg:col-span-2">
        <Field label="Negative prompt">
          {(link): ReactNode => <textarea {...link} {...area} name="negative_prompt" placeholder="None" />}
        </Field>
      </div>
    </>
  );
}

/** One of the usual sizes is sent as a custom one is. */
export function SizeFields(): ReactNode {
  const [size, setSize] = useState(`${IMAGE_DEFAULTS.width} × ${IMAGE_DEFAULTS.height}`);
  const [width, height] = size.split(' × ');
  const side = { required: true, min: 16, max: IMAGE_LIMITS.side, step: 8 };
  return (
    <>
      <SelectField label="Size" value={size} onChange={({ target }): void => setSize(target.value)}>
        {[...SIZES, CUSTOM].map((one) => (
          <option key={one}>{one}</option>
        ))}
      </SelectField>
      <When is={size === CUSTOM}>
        <NumberField label="Width" name="width" defaultValue={IMAGE_DEFAULTS.width} {...side} />
        <NumberField label="Height" name="height" defaultValue={IMAGE_DEFAULTS.height} {...side} />
      </When>
      {size !== CUSTOM && (
        <>
          <input type="hidden" name="width" value={width} />
          <input type="hidden" name="height" value={height} />
        </>
      )}
    </>
  );
}

/** The choice stays when the machines change, rather than quietly become another. */
export function Offered({
  label,
  name,
  engines,
}: {
  label: string;
  name: 'sampler' | 'scheduler';
  engines: EngineInfo[];
}): ReactNode {
  const [value, setValue] = useState(IMAGE_DEFAULTS[name]);
  const offered = offeredBy(engines, `${name}s`);
  return (
    <SelectField label={label} name={name} value={value} onChange={({ target }): void => setValue(target.value)}>
      {!offered.includes(value) && (
        <option value={value}>{visible(offered.length > 0 ? `${value} · not on every machine` : value)}</option>
      )}
      {offered.map((one) => (
        <option key={one} value={one}>
          {visible(one)}
        </option>
      ))}
    </SelectField>
  );
}

export function SeedField({ first }: { first: number }): ReactNode {
  const [isRandom, setRandom] = useState(false);
  const toggle = (
    <label className="flex h-6 items-center gap-1.5 text-muted text-xs">
      <input type="checkbox" className="size-3.5" checked={isRandom} onChange={(): void => setRandom(!isRandom)} />
      Random
    </label>
  );
  return (
    <NumberField
      label="Seed"
      beside={toggle}
      name="seed"
      required
      min={0}
      max={Number.MAX_SAFE_INTEGER - IMAGE_LIMITS.images}
      disabled={isRandom}
      defaultValue={first}
      className={`${CONTROL} disabled:opacity-50`}
    />
  );
}
