// What to do about a machine that is not connected.
import { PitwallError } from '../errors.ts';
import { nameAsWord } from './contradictions.ts';
import type { MemberView } from './member.ts';
import { otherHubOf } from './other-hub.ts';

/** Until it has first connected, a machine has no agent to start. */
export const howToEnrol = (name: string): string =>
  `Run \`pitwall machines enrol ${nameAsWord(name)}\`, and paste the command that it prints on that machine.`;

export function offlineError(name: string, hasConnected: boolean): PitwallError {
  const remedy = hasConnected ? 'Start `pitwall agent` on it.' : howToEnrol(name);
  return new PitwallError('unreachable', `${name} is offline. ${remedy}`);
}

/** Why a machine that is not online cannot be asked. */
export function absentError(view: Pick<MemberView, 'name' | 'last_seen_at' | 'problems'>): PitwallError {
  const elsewhere = otherHubOf(view);
  return elsewhere ? new PitwallError('busy', elsewhere) : offlineError(view.name, view.last_seen_at !== null);
}
