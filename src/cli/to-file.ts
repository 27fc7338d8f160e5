import { PitwallError, systemCode } from '../core/errors.ts';
import { writeWhole } from '../machine/whole-file.ts';
import { interruption } from './interrupt.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'its folder does not exist. Make it, or name another',
  EISDIR: 'it is a folder. Name a file',
  ENOSPC: 'its disk is full. Free some space',
};

/** Whole or not at all. `what` names the work, for when it is stopped. */
export async function toFile(path: string, pieces: AsyncIterable<string>, what: string): Promise<void> {
  try {
    await writeWhole(path, pieces, interruption());
  } catch (error) {
    const code = systemCode(error) ?? '';
    const known = code === 'ABORT_ERR' ? `the ${what} was stopped. Run it again` : CAUSES[code];
    const cause = known ?? (/^E[A-Z]+$/.test(code) && `the system refused (${code}). Name another file`);
    throw cause ? new PitwallError('disk', `Nothing was written to ${path}: ${cause}.`, { cause: error }) : error;
  }
}
