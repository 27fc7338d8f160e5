import type { EngineInfo } from '../../core/catalog.ts';
import type { Control } from '../../core/fleet/control.ts';
import type { ControlledEngine } from './engine.ts';

function problemOf(engine: ControlledEngine, state: Control['state'], found: string | null): string | null {
  const { name, launch } = engine.config;
  if (state === 'starting' || state === 'stopping') return `${name} is ${state}. Try again in a moment.`;
  // What the address itself answered says more, such as that a key is wrong.
  if (state === 'blocked') return launch && found !== null ? `${engine.blockage} ${found}` : found;
  if (state !== 'stopped') return found;
  return launch
    ? `${name} is stopped. Start it on its machine's page, or with \`pitwall engines start ${name} --on MACHINE\`.`
    : `${name} is not running at ${engine.config.address}. Start it, or give it a command in the agent's file.`;
}

/** What an engine's address answered, with what only its agent knows. */
export async function advertOf(engine: ControlledEngine, info: EngineInfo): Promise<EngineInfo> {
  const { name, kind, launch } = engine.config;
  const state = await engine.stateBy(info);
  const control = {
    name,
    state,
    can_start: launch !== null,
    loads_models: kind.loadsModels,
    keep_warm: engine.keepWarm,
    warm_model: engine.warmModel,
    note: engine.note,
  };
  const known = { kind: kind.loadsModels ? 'ollama' : 'openai', framework: kind.framework };
  return { ...info, ...(info.problem !== null && known), problem: problemOf(engine, state, info.problem), control };
}
