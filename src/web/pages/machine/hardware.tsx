import type { ReactNode } from 'react';
import type { Machine } from '../../../core/machine.ts';
import { commandLine } from '../../../core/shell-words.ts';
import { gpuRows, type Row, systemRows } from '../../fleet/describe.ts';
import { Command } from '../../ui/command.tsx';
import { FactList } from '../../ui/fact-list.tsx';
import { Panel } from '../../ui/panel.tsx';

const OVERRIDDEN = (
  <>
    {' '}
    <span className="ml-1 whitespace-nowrap rounded border border-link/40 px-1 text-[11px] text-link">overridden</span>
  </>
);

function Part({ title, rows, isSet }: { title: string; rows: Row[]; isSet(field: string): boolean }): ReactNode {
  return (
    <FactList
      wide
      title={title}
      facts={Object.fromEntries(rows)}
      marks={Object.fromEntries(rows.map(([name, , field]) => [name, field && isSet(field) && OVERRIDDEN]))}
    />
  );
}

export function Hardware({ machine }: { machine: Machine }): ReactNode {
  const { name, os, arch, gpus, overridden } = machine;
  const isSet = (field: string): boolean => overridden.includes(field);
  const system: Row[] = [
    ['Name', name, 'name'],
    ['Operating system', os],
    ['Architecture', arch],
    ['GPUs', gpus ? String(gpus.length || 'None') : 'Could not be told', 'gpus'],
  ];
  return (
    <div className="grid gap-x-8 gap-y-6 p-4 sm:grid-cols-2 lg:grid-cols-3">
      {gpus?.map((gpu, index) => (
        <Part
          // biome-ignore lint/suspicious/noArrayIndexKey: a GPU is known by its place, and two may be alike in all else.
          key={index}
          title={`GPU ${index}`}
          rows={gpuRows(gpu)}
          isSet={(field): boolean => isSet(`gpus.${index}.${field}`)}
        />
      ))}
      <Part title="Processor" rows={systemRows(machine)} isSet={isSet} />
      <Part title="System" rows={system} isSet={isSet} />
    </div>
  );
}

/** `name` is what the command calls it, which for the hub's own machine is nothing. */
export function HardwarePanel({ machine, name }: { machine: Machine; name: string | null }): ReactNode {
  const set = commandLine([
    'pitwall',
    'machines',
    'set',
    ...(name === null ? [] : [name.startsWith('-') ? machine.id : name]),
  ]);
  const { gpus, overridden } = machine;
  const example = gpus?.length ? '--gpu 0 --gpu-memory 24GiB' : '--bandwidth 90';
  return (
    <Panel title="Hardware">
      <Hardware machine={machine} />
      <div className="space-y-1 border-t px-4 py-3 text-[13px] text-muted leading-6">
        <p>
          Any field can be overridden, as in{' '}
          <span className="inline-block">
            <Command text={`${set} ${example}`} />
          </span>
        </p>
        {overridden.length > 0 && (
          <p>
            To go back to what was detected:{' '}
            <span className="inline-block">
              <Command text={`${set} --unset ${overridden.length > 1 ? 'all' : overridden[0]}`} />
            </span>
          </p>
        )}
      </div>
    </Panel>
  );
}
