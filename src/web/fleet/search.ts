import type { MemberView } from '../../core/fleet/member.ts';
import { holdsWords } from '../../core/text.ts';
import { describeMachine } from './describe.ts';

/** Whether each of the words is in its name, its label, its notes, its hardware or its state. */
export function isFound({ name, label, notes, machine, online, busy, excluded }: MemberView, words: string): boolean {
  const states = [online ? 'online' : 'offline', busy && 'busy', excluded ? 'excluded' : 'included'];
  const said = [name, label, notes, ...states, ...(machine ? describeMachine(machine) : [])];
  return holdsWords(said.filter(Boolean).join(' '), words);
}
