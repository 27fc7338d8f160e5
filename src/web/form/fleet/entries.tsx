import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EngineInfo } from '../../../core/catalog.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import { engineName } from '../../../core/lane-names.ts';
import { visible } from '../../../core/text.ts';
import { SelectField } from '../../fields/fields.tsx';
import { engineLabel, modelLabel, textEngines, usableModels } from '../../fleet/engines.ts';
import { FitNote } from '../../fleet/fit-note.tsx';
import { Button } from '../../ui/button.tsx';
import { anotherEntry, type Entry, entryOn, type Keys } from './lanes.ts';
import { LeftOut } from './left-out.tsx';
import type { Clearance } from './use-preflight.ts';

interface Props {
  member: MemberView;
  /** The one chosen for all. */
  model: string;
  keys: Keys;
  entries: Entry[];
  clearances: (Clearance | undefined)[];
  onChange(entries: Entry[]): void;
}

/** A machine's lanes, on its card. */
export function Entries({ member, model, keys, entries, clearances, onChange }: Props): ReactNode {
  const { name } = member;
  const engines = textEngines(member.engines);
  const next = anotherEntry(engines, model, keys, entries);

  function moved(engine: EngineInfo): Entry {
    const offered = usableModels(engine);
    const entry = entryOn([engine], model, keys);
    // A server of one model has no other to mean, whatever it calls it.
    const [only] = engine.kind === 'openai' && offered.length === 1 ? offered : [];
    return { engine: engine.address, model: only?.name ?? entry.model };
  }

  return (
    <div className="flex flex-1 flex-col gap-4">
      {entries.map((entry, index) => (
        <EntryFields
          // biome-ignore lint/suspicious/noArrayIndexKey: a row has no state, and must keep the focus as it changes.
          key={index}
          label={`${entries.length > 1 ? `Lane ${index + 1}` : 'Lane'} on ${visible(name)}`}
          {...{ engines, entry }}
          clearance={clearances[index]}
          onEngine={(engine): void => onChange(entries.with(index, moved(engine)))}
          onModel={(local): void => onChange(entries.with(index, { ...entry, model: local }))}
          onRemove={entries.length > 1 ? (): void => onChange(entries.toSpliced(index, 1)) : undefined}
        />
      ))}
      {next && (
        <button
          type="button"
          aria-label={`Add a lane on ${visible(name)}`}
          className="action -my-1 mt-auto flex h-6 w-fit items-center gap-1 font-medium text-xs"
          onClick={(): void => onChange([...entries, next])}
        >
          <Plus className="size-3.5" /> Add a lane
        </button>
      )}
    </div>
  );
}

interface FieldsProps {
  label: string;
  engines: EngineInfo[];
  entry: Entry;
  clearance: Clearance | undefined;
  onEngine(engine: EngineInfo): void;
  onModel(model: string): void;
  onRemove: (() => void) | undefined;
}

function EntryFields({ label, engines, entry, clearance, onEngine, onModel, onRemove }: FieldsProps): ReactNode {
  const engine = engines.find(({ address }) => address === entry.engine);
  const models = engine ? usableModels(engine) : [];
  return (
    <fieldset aria-label={label} className="flex min-w-0 gap-1 not-first:border-t not-first:pt-4">
      <div className="grid min-w-0 flex-1 gap-3">
        <SelectField
          label="Engine"
          beside={clearance?.ready === false && <LeftOut />}
          value={entry.engine}
          onChange={({ target }): void =>
            onEngine(engines.find(({ address }) => address === target.value) as EngineInfo)
          }
        >
          {!engine && (
            <option value={entry.engine} disabled>
              {engines.length > 0 ? `${visible(engineName(entry.engine))} · gone` : 'None is known'}
            </option>
          )}
          {engines.map((option) => (
            <option key={option.address} value={option.address}>
              {engineLabel(option)}
            </option>
          ))}
        </SelectField>
        <SelectField
          label="Model"
          beside={clearance?.fit && <FitNote fit={clearance.fit} />}
          value={entry.model}
          onChange={({ target }): void => onModel(target.value)}
        >
          {!models.some(({ name }) => name === entry.model) && (
            <option value={entry.model}>{visible(entry.model)} · not here</option>
          )}
          {models.map((option) => (
            <option key={option.name} value={option.name}>
              {modelLabel(option)}
            </option>
          ))}
        </SelectField>
      </div>
      {onRemove && (
        <div className="-mr-2 pt-6">
          <Button look="icon" aria-label={`Remove ${label.replace('L', 'l')}`} onClick={onRemove}>
            <X />
          </Button>
        </div>
      )}
    </fieldset>
  );
}
