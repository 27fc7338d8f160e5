import type { ReactNode } from 'react';
import type { FitHardware } from '../../../core/fit/report.ts';
import { formatBytes, formatCount } from '../../../core/format.ts';
import { toBytes, toNumber } from '../../../core/numbers.ts';
import { visible } from '../../../core/text.ts';
import { type FitQuestion, useFitHardware } from '../../data/fit.ts';
import { SelectField } from '../../fields/fields.tsx';
import { SettledField } from '../../fields/settled-field.tsx';
import { Problem } from '../../ui/states.tsx';
import type { Holdings } from './holdings.ts';
import { MOST_GPUS } from './question.ts';

type Entry = FitHardware['hardware'][number];

interface Props {
  question: FitQuestion;
  holdings: Holdings;
  onChange(change: FitQuestion): void;
}

/** Options that are no registry key, which has no spaces. */
const [OWN, BY_MEMORY] = [' own', ' memory'];
/** Shown in its field, for the user to change. */
const FIRST_MEMORY = '64GiB';

export const hasSize = (entry: Entry): boolean => entry.memory_bytes !== null || entry.memory_options_bytes.length > 0;

/** A field for a count, which is 1 when it is left empty. */
export function CountField(props: {
  label: string;
  value?: number;
  most: number;
  onChange(count?: number): void;
}): ReactNode {
  const { label, value = 1, most, onChange } = props;
  function settle(typed: string): string | undefined {
    const count = typed === '' ? 1 : toNumber(typed);
    if (!Number.isInteger(count) || count < 1 || count > most) return `A whole number from 1 to ${formatCount(most)}`;
    onChange(count === 1 ? undefined : count);
  }
  return <SettledField label={label} inputMode="numeric" value={String(value)} onSettle={settle} />;
}

export function MachineFields({ question: { hardware, memory, gpus }, holdings, onChange }: Props): ReactNode {
  const query = useFitHardware();
  const entries = query.data?.hardware ?? [];
  const entry = entries.find(({ key }) => key === hardware);
  const vendorOf = ({ vendor }: Entry): string => vendor ?? 'Others';

  function choose(value: string): void {
    const next = entries.find(({ key }) => key === value);
    const placed = { gpus: undefined, gpu_layers: undefined, cpu_expert_layers: undefined };
    onChange({ ...placed, hardware: next?.key, memory: value === BY_MEMORY ? (memory ?? FIRST_MEMORY) : undefined });
  }

  function resize(typed: string): string | undefined {
    const mayBeEmpty = entry && hasSize(entry);
    if (!(toBytes(typed) > 0 || (typed === '' && mayBeEmpty))) return 'A size with its unit, such as 24GiB';
    onChange({ memory: typed || undefined });
  }

  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-4 p-4">
      <div className="col-span-full">
        <SelectField
          label="Machine"
          value={hardware ?? (memory ? BY_MEMORY : OWN)}
          onChange={({ target }): void => choose(target.value)}
        >
          <option value={OWN}>{holdings.title ?? 'Choose…'}</option>
          <option value={BY_MEMORY}>A size of memory</option>
          {hardware && !entry && <option value={hardware}>{visible(hardware)}</option>}
          {[...new Set(entries.map(vendorOf))].map((vendor) => (
            <optgroup key={vendor} label={visible(vendor)}>
              {entries
                .filter((one) => vendorOf(one) === vendor)
                .map(({ key, label, memory_bytes }) => (
                  <option key={key} value={key}>
                    {visible(label)}
                    {memory_bytes !== null && ` · ${formatBytes(memory_bytes)}`}
                  </option>
                ))}
            </optgroup>
          ))}
        </SelectField>
      </div>
      {(hardware || memory) && (
        <SettledField
          label={(gpus ?? 1) > 1 ? 'Memory of each' : 'Memory'}
          value={memory ?? ''}
          placeholder={
            entry?.memory_bytes
              ? formatBytes(entry.memory_bytes)
              : entry && hasSize(entry)
                ? 'Each size'
                : 'Such as 24GiB'
          }
          onSettle={resize}
        />
      )}
      {(hardware || memory) && (
        <CountField label="GPUs" value={gpus} most={MOST_GPUS} onChange={(count): void => onChange({ gpus: count })} />
      )}
      {query.error && (
        <div className="col-span-full text-[13px]">
          <Problem error={query.error} />
        </div>
      )}
    </div>
  );
}
