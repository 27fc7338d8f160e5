// What to do about a machine that is not connected.
import { PitwallError } from '../errors.ts';
import { nameAsWord } from './contradictions.ts';

/** Until it has first connected, a machine has no agent to start. */
export const howToEnrol = (name: string): string =>
  `Run \`pitwall machines enrol ${nameAsWord(name)}\`, and paste the command that it prints on that machine.`;

export function offlineError(name: string, hasConnected: boolean): PitwallError {
  const remedy = hasConnected ? 'Start `pitwall agent` on it.' : howToEnrol(name);
  return new PitwallError('unreachable', `${name} is offline. ${remedy}`);
}
