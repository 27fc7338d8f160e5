import type { Command } from 'commander';
import type { EngineInfo, ModelInfo } from '../../core/catalog.ts';
import { ABSENT, formatBytes } from '../../core/format.ts';
import { engineName } from '../../core/lane-names.ts';
import { oneLine } from '../../core/text.ts';
import { listEngines } from '../../services/engines.ts';
import { engineAddress } from '../../services/lanes.ts';
import { collect, keysFor } from '../options.ts';
import { figure, table, text } from '../table.ts';
import { paint, print, printJson } from '../terminal.ts';

function remark({ remote, generates_text, synthetic }: ModelInfo): string {
  return remote ? 'runs in the cloud' : !generates_text ? 'generates no text' : synthetic ? 'random weights' : '';
}

const COLUMNS = [
  text<ModelInfo>('Model', (model) => model.name),
  text<ModelInfo>('Quantisation', (model) => model.quantization ?? ABSENT),
  figure<ModelInfo>('Size', (model) => (model.size_bytes === null ? ABSENT : formatBytes(model.size_bytes))),
  text<ModelInfo>('', remark),
];

function describe({ address, framework, version, models, problem }: EngineInfo): string[] {
  const title = `${paint('bold', engineName(address))}  ${oneLine([framework, version].filter(Boolean).join(' '))}`;
  const body = problem ? [oneLine(problem, 2000)] : models.length > 0 ? table(COLUMNS, models) : ['No models.'];
  return [title.trimEnd(), ...body.map((line) => `  ${line}`), ''];
}

export function define(command: Command): void {
  command
    .option('--url <address>', 'also ask the engine at this address; may be repeated', collect)
    .action(async ({ url = [], json }: { url?: string[]; json?: boolean }) => {
      const addresses = url.map(engineAddress);
      const engines = await listEngines(addresses, keysFor(addresses));
      await (json ? printJson({ engines }) : print(engines.flatMap(describe).slice(0, -1)));
    });
}
