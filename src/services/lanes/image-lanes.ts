import type { EngineInfo } from '../../core/catalog.ts';
import { PitwallError } from '../../core/errors.ts';
import { COMFYUI } from '../../core/image/defaults.ts';
import { findCheckpoint } from '../../core/image/names.ts';
import type { Lane } from '../../core/spec.ts';

/** Gives each checkpoint to the first ComfyUI that has it. One that none has goes to the first, which says what it has. */
export function findImageLanes(checkpoints: readonly string[], engines: readonly EngineInfo[]): Lane[] {
  const servers = engines.filter(({ kind }) => kind === COMFYUI);
  const [first] = servers;
  if (!first) {
    throw new PitwallError(
      'not_found',
      'No ComfyUI was found on this machine. Start it, name it with --url, or install it with `pitwall setup`.',
    );
  }
  return checkpoints.map((written) => {
    const lanes = servers.flatMap(({ address, models }) => {
      const model = findCheckpoint(
        models.map(({ name }) => name),
        written,
      );
      return model === null ? [] : [{ engine: address, model }];
    });
    return lanes[0] ?? { engine: first.address, model: written };
  });
}
