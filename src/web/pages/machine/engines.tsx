import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { EngineInfo, ModelInfo } from '../../../core/catalog.ts';
import { formatBytes } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { engineLabel, holdingsLabel, isLoadedHere } from '../../fleet/engines.ts';
import { Button } from '../../ui/button.tsx';
import { Prose } from '../../ui/command.tsx';
import { Panel } from '../../ui/panel.tsx';

const FIRST_MODELS = 9;

export function EnginesPanel({ engines, own }: { engines: EngineInfo[]; own: boolean }): ReactNode {
  return (
    <Panel title="Engines">
      <div className="divide-y text-[13px]">
        {engines.map((engine) => (
          <Engine key={engine.address} engine={engine} own={own} />
        ))}
        <p className="px-4 py-3 text-muted leading-6">
          Ollama, vLLM, llama.cpp, LM Studio and ComfyUI are found on their usual ports. To add another server, start{' '}
          {own ? 'the hub' : 'its agent'} with <code>pitwall {own ? 'up' : 'agent'} --engine URL</code>.
        </p>
      </div>
    </Panel>
  );
}

function Engine({ engine, own }: { engine: EngineInfo; own: boolean }): ReactNode {
  const { models, problem } = engine;
  const [all, setAll] = useState(false);
  return (
    <div className="flex flex-col items-start gap-2.5 p-4">
      <div className="flex w-full items-baseline justify-between gap-4">
        <h3 className="wrap-anywhere font-medium">{engineLabel(engine)}</h3>
        {!problem && <span className="shrink-0 text-muted text-xs">{holdingsLabel(engine)}</span>}
      </div>
      {problem && (
        <p className="text-muted leading-6">
          <Prose text={problem} />
        </p>
      )}
      {!problem && models.length > 0 && (
        <ul className="grid w-full gap-x-8 gap-y-1.5 sm:grid-cols-2 lg:grid-cols-3">
          {(all ? models : models.slice(0, FIRST_MODELS)).map((model) => (
            <Model key={model.name} engine={engine} model={model} own={own} />
          ))}
        </ul>
      )}
      {!problem && models.length > FIRST_MODELS && (
        <Button onClick={(): void => setAll(!all)}>{all ? 'Show fewer' : `Show all ${models.length}`}</Button>
      )}
    </div>
  );
}

function Model({ engine, model, own }: { engine: EngineInfo; model: ModelInfo; own: boolean }): ReactNode {
  const { name, quantization, size_bytes, generates_text, remote } = model;
  const facts = [
    quantization,
    size_bytes !== null && !remote && formatBytes(size_bytes),
    remote && 'runs elsewhere',
    !generates_text && engine.kind !== 'comfyui' && 'writes no text',
  ];
  return (
    <li className="flex items-baseline justify-between gap-3 py-0.5">
      {own && isLoadedHere(engine) && generates_text && !remote ? (
        <Link
          to="/fit"
          search={{ model: name, engine: engine.address }}
          title="See whether it fits"
          className="action wrap-anywhere"
        >
          {visible(name)}
        </Link>
      ) : (
        <span className="wrap-anywhere">{visible(name)}</span>
      )}
      <span className="max-w-1/2 shrink-0 text-right text-muted text-xs tabular-nums">
        {visible(facts.filter(Boolean).join(' · '))}
      </span>
    </li>
  );
}
