import { Link, useLocation } from '@tanstack/react-router';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN, LIMITS } from '../../core/defaults.ts';
import type { Lane } from '../../core/spec.ts';
import { SelectField, TextField } from '../fields/fields.tsx';
import { choicesOf, engineLabel, isAmong, laneOf, modelLabel, usableModels } from '../fleet/engines.ts';
import { Button } from '../ui/button.tsx';
import { Problem } from '../ui/states.tsx';
import { LaneFit } from './lane-fit.tsx';
import { type Room, roomOf, type TextInput } from './room.ts';

/** The choice of a model that is not here yet, whose name is then typed. */
const DOWNLOAD = 'hf:';

const REPOSITORY = String.raw`\s*hf:[^\s\/]+\/\S+\s*`;

type Row = Lane & { key: number };

export function readLanes(form: FormData): Lane[] {
  const models = form.getAll('model').map((model) => String(model).trim());
  return form.getAll('engine').map((engine, index) => ({ engine: String(engine), model: models[index] ?? '' }));
}

function nextRow(engines: EngineInfo[], rows: Row[]): Row {
  const unused = choicesOf(engines).find((choice) => !isAmong(choice, rows));
  const lane = unused ? laneOf(unused) : { engine: engines[0]?.address ?? BUILTIN, model: '' };
  return { ...lane, key: (rows.at(-1)?.key ?? 0) + 1 };
}

/** A link can name the first lane, as `?engine=…&model=…`. */
function firstRow(engines: EngineInfo[], search: string): Row {
  const query = new URLSearchParams(search);
  const named = { engine: query.get('engine') ?? '', model: query.get('model') ?? '' };
  return choicesOf(engines).some((choice) => isAmong(choice, [named])) ? { ...named, key: 1 } : nextRow(engines, []);
}

/** `draft` is the spec that the rest of the form would send. */
export function LanePicker({ engines, draft }: { engines: EngineInfo[]; draft: TextInput | null }): ReactNode {
  const search = useLocation({ select: ({ searchStr }) => searchStr });
  const [rows, setRows] = useState(() => [firstRow(engines, search)]);
  return (
    <div className="col-span-full flex min-w-0 flex-col gap-3">
      {rows.map((row, index) => (
        <LaneRow
          key={row.key}
          number={index + 1}
          engines={engines}
          lane={row}
          room={draft && roomOf({ ...draft, lanes: rows }, row.engine)}
          onChange={(lane): void => setRows(rows.with(index, { ...lane, key: row.key }))}
          onRemove={rows.length > 1 ? (): void => setRows(rows.toSpliced(index, 1)) : undefined}
        />
      ))}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button disabled={rows.length >= LIMITS.lanes} onClick={(): void => setRows([...rows, nextRow(engines, rows)])}>
          <Plus /> Add a lane
        </Button>
        <p className="text-muted text-xs leading-5">
          To add another server, start the hub with <code>pitwall up --engine URL</code>. A <code>shape:</code> model
          has random weights and needs no download.
        </p>
      </div>
    </div>
  );
}

interface RowProps {
  number: number;
  engines: EngineInfo[];
  lane: Lane;
  room: Room | null;
  onChange(lane: Lane): void;
  onRemove: (() => void) | undefined;
}

function LaneRow({ number, engines, lane, room, onChange, onRemove }: RowProps): ReactNode {
  const engine = engines.find(({ address }) => address === lane.engine);
  const models = engine ? usableModels(engine) : [];
  const downloading = lane.engine === BUILTIN && lane.model === DOWNLOAD;
  // An engine or model can go away while the form is open. The browser would then quietly pick another.
  const model = downloading || models.some(({ name }) => name === lane.model) ? lane.model : '';
  const chosen = models.find(({ name }) => name === model);

  function changeEngine(address: string): void {
    const [first] = choicesOf(engines.filter((other) => other.address === address));
    onChange({ engine: address, model: first?.model.name ?? '' });
  }

  return (
    <fieldset aria-label={`Lane ${number}`} className="flex min-w-0 gap-2 max-sm:border-b max-sm:pb-3">
      <div className="grid min-w-0 flex-1 gap-3 sm:grid-cols-[1fr_2fr]">
        <SelectField
          label="Engine"
          name="engine"
          required
          value={engine?.address ?? ''}
          onChange={({ target }): void => changeEngine(target.value)}
        >
          {!engine && <option value="">Choose an engine</option>}
          {engines.map((option) => (
            <option key={option.address} value={option.address}>
              {engineLabel(option)}
            </option>
          ))}
        </SelectField>
        <SelectField
          label="Model"
          beside={engine && chosen && room && <LaneFit choice={{ engine, model: chosen }} room={room} />}
          name={downloading ? undefined : 'model'}
          required
          value={model}
          onChange={({ target }): void => onChange({ ...lane, model: target.value })}
        >
          {model === '' && <option value="">{models.length > 0 ? 'Choose a model' : 'No text models here'}</option>}
          {models.map((option) => (
            <option key={option.name} value={option.name}>
              {modelLabel(option)}
            </option>
          ))}
          {lane.engine === BUILTIN && <option value={DOWNLOAD}>Download from Hugging Face…</option>}
        </SelectField>
        {downloading && <Download room={room} />}
        {engine?.problem && (
          <div className="col-span-full text-[13px]">
            <Problem error={engine.problem} />
          </div>
        )}
      </div>
      {onRemove && (
        <div className="pt-6">
          <Button look="icon" aria-label={`Remove lane ${number}`} onClick={onRemove}>
            <X />
          </Button>
        </div>
      )}
    </fieldset>
  );
}

/** It has a link in place of a badge, since Hugging Face is not asked about a name until the user says so. */
function Download({ room }: { room: Room | null }): ReactNode {
  const [model, setModel] = useState<string>();
  const link = (
    <Link to="/fit" search={{ model, ...room }} target="_blank" className="action font-medium text-xs leading-6">
      Will it fit?
    </Link>
  );
  return (
    <div className="sm:col-start-2">
      <TextField
        label="Hugging Face repository"
        beside={model && link}
        name="model"
        required
        pattern={REPOSITORY}
        placeholder="hf:owner/repo:Q4_K_M"
        title="hf:owner/repo, or hf:owner/repo:quant"
        hint="A repository of GGUF files; the quantisation is optional. It is downloaded when the run starts."
        onChange={({ target }): void => setModel(target.validity.valid ? target.value.trim() : undefined)}
      />
    </div>
  );
}
