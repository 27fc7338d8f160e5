// What a session's model is made of, from this machine's files or the engine itself, and never from the internet.
import { isAbsolute } from 'node:path';
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { readFileAnatomy } from '../../engines/anatomy/file.ts';
import { readRunningAnatomy } from '../../engines/anatomy/ollama/running.ts';
import { readFolderAnatomy } from '../../engines/anatomy/path.ts';
import { timedOut, withDeadline } from '../../engines/deadline.ts';
import type { Session } from '../../engines/engine.ts';
import { snapshotOf } from '../../engines/huggingface/local.ts';
import { listTags, nameOf, sameModel } from '../../engines/ollama/models.ts';

const PATIENCE_MS = 3000;

async function read(session: Session, isHere: boolean, signal: AbortSignal): Promise<Anatomy | null> {
  const { facts, weights, wire } = session;
  if (facts.kind === 'ollama' && wire) {
    const { endpoint } = wire.route;
    const tag = (await listTags(endpoint, signal)).find((entry) => sameModel(nameOf(entry), facts.model));
    return readRunningAnatomy(endpoint, tag, [], signal);
  }
  if (weights && 'gguf' in weights) return readFileAnatomy(weights.gguf, signal);
  // Elsewhere, the same name may be other files, and how they were loaded cannot be seen.
  if (!weights || !isHere) return null;
  const folder = isAbsolute(weights.safetensors) ? weights.safetensors : await snapshotOf(weights.safetensors);
  return folder === null ? null : readFolderAnatomy(folder, signal);
}

/** Null where the engine does not lead to it. */
export function anatomyOfSession(session: Session, isHere: boolean, stop: AbortSignal): Promise<Anatomy | null> {
  return withDeadline(stop, PATIENCE_MS, timedOut, (signal) => read(session, isHere, signal));
}
