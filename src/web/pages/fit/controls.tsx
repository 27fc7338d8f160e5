import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIMITS } from '../../../core/defaults.ts';
import { plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import type { FitQuestion } from '../../data/fit.ts';
import { SelectField } from '../../fields/fields.tsx';
import { Command } from '../../ui/command.tsx';
import { Panel } from '../../ui/panel.tsx';
import type { Holding, Holdings } from './holdings.ts';
import { CountField, MachineFields } from './machine-fields.tsx';
import { ModelFields } from './model-fields.tsx';
import { commandOf, KV_BITS } from './question.ts';

interface Props {
  question: FitQuestion;
  holdings: Holdings;
  chosen: Holding | undefined;
  onChange(change: FitQuestion): void;
}

/** What alternatives have set that has no field, in words. */
function appliedIn({
  quantization,
  gpu_layers,
  cpu_expert_layers,
  gpus,
  hardware,
  memory,
}: FitQuestion): [string, string][] {
  return Object.entries({
    quantization: quantization && `Estimated as ${visible(quantization)}`,
    gpu_layers: gpu_layers !== undefined && `${plural(gpu_layers, 'layer')} on the GPU`,
    cpu_expert_layers: cpu_expert_layers !== undefined && `Experts of ${plural(cpu_expert_layers, 'layer')} on the CPU`,
    gpus: gpus !== undefined && !hardware && !memory && plural(gpus, 'GPU'),
  }).filter((entry): entry is [string, string] => Boolean(entry[1]));
}

export function Controls(props: Props): ReactNode {
  const { question, onChange } = props;
  const applied = appliedIn(question);
  return (
    <Panel title="Question">
      <div className="divide-y">
        <ModelFields {...props} />
        <MachineFields {...props} />
        {question.size === undefined && (
          <div className="grid grid-cols-2 gap-x-3 p-4">
            <CountField
              label="Streams at once"
              value={question.streams}
              most={LIMITS.concurrency}
              onChange={(streams): void => onChange({ streams })}
            />
            <SelectField
              label="KV cache type"
              value={question.kv_type ?? 'f16'}
              onChange={({ target }): void => onChange({ kv_type: target.value as FitQuestion['kv_type'] })}
            >
              {Object.entries(KV_BITS).map(([type, bits]) => (
                <option key={type} value={type}>
                  {type} · {bits} bits
                </option>
              ))}
            </SelectField>
          </div>
        )}
        {applied.length > 0 && (
          <div className="flex flex-wrap gap-2 p-4">
            {applied.map(([name, words]) => (
              <button
                key={name}
                type="button"
                aria-label={`Undo: ${words}`}
                className="wrap-anywhere flex min-h-7 cursor-pointer items-center gap-1.5 rounded-md border border-link/40 px-2 text-left text-link text-xs hover:bg-inset"
                onClick={(): void => onChange({ [name]: undefined })}
              >
                {words} <X className="size-3.5 shrink-0" />
              </button>
            ))}
          </div>
        )}
        {(question.model || question.size) && (
          <div className="p-4 text-[13px]">
            <h3 className="mb-1.5 font-medium text-xs">In a terminal</h3>
            <Command block text={commandOf(question)} />
          </div>
        )}
      </div>
    </Panel>
  );
}
