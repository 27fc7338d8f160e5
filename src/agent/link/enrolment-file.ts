// What an agent keeps of its hub, in a folder of its own under the data folder.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { fold } from '../../core/registry/registry.ts';
import { listSome } from '../../core/text.ts';
import { writeError } from '../../machine/home.ts';
import { readPrivate } from '../../machine/private-file.ts';
import { replaceFile } from '../../machine/whole-file.ts';

const text = z.string().nullable().default(null);

const savedSchema = z.object({
  asked: text.describe('The name that it was first started with'),
  name: text.describe('What the hub last called it'),
  hub: text,
  trust: z.object({ pin: text, ca: text, tokenPin: text }).prefault({}),
  credential: text,
  next: text.describe('A credential that the hub may or may not have accepted'),
  token_hash: text.describe('Of the token that was exchanged'),
});

export type Saved = z.infer<typeof savedSchema>;

const enrolmentPath = (folder: string): string => join(folder, 'enrolment.json');

function parseSaved(folder: string): Saved | undefined {
  const json = readPrivate(enrolmentPath(folder)) ?? '{}';
  try {
    return savedSchema.parse(JSON.parse(json.trim()));
  } catch {
    return undefined;
  }
}

export function readSaved(folder: string): Saved {
  const saved = parseSaved(folder);
  if (saved) return saved;
  throw new PitwallError('store', `${enrolmentPath(folder)} is damaged. Delete it, and enrol again with --token.`);
}

/** On the disk, whole, when this returns. */
export function writeSaved(folder: string, saved: Saved): void {
  const path = enrolmentPath(folder);
  try {
    replaceFile(path, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600, flush: true });
  } catch (error) {
    throw writeError(error, path);
  }
}

/** Any name makes a folder's name that every file system takes, and that no other name makes. */
function folderName(name: string): string {
  const readable = fold(name).replace(/[^a-z0-9]+/g, '_');
  return `${readable.slice(0, 40)}-${createHash('sha256').update(fold(name)).digest('hex').slice(0, 8)}`;
}

function agentsIn(root: string): (Saved & { folder: string })[] {
  const folders = existsSync(root) ? readdirSync(root, { withFileTypes: true }).filter((one) => one.isDirectory()) : [];
  return folders.flatMap((entry) => {
    const saved = parseSaved(join(root, entry.name));
    return saved && (saved.credential ?? saved.next) ? { ...saved, folder: join(root, entry.name) } : [];
  });
}

export const enrolledNames = (home: string): string[] =>
  agentsIn(join(home, 'agents')).flatMap(({ name, credential }) => (credential && name) || []);

/** The folder of the agent that is meant, which may be a new one. */
export function chooseFolder(home: string, name: string | null, tokenHash: string | null): string {
  const root = join(home, 'agents');
  const agents = agentsIn(root);
  if (name !== null) {
    const by = (field: 'name' | 'asked'): string | undefined =>
      agents.find((one) => fold(one[field] ?? '') === fold(name))?.folder;
    return by('name') ?? by('asked') ?? join(root, folderName(name));
  }
  const unnamed = join(root, 'default');
  const enrolled = agents.filter(({ credential }) => credential !== null);
  const known = enrolled.length > 0 ? enrolled : agents;
  if (known.some(({ folder }) => folder === unnamed)) return unnamed;
  if (known.length <= 1) return known[0]?.folder ?? unnamed;
  if (tokenHash !== null) return unnamed;
  const names = listSome(known.map((one) => one.name ?? one.asked ?? '').sort());
  throw new PitwallError('usage', `This data folder holds several agents: ${names}. Say which with --name.`);
}
