// How fast a machine's system memory is, from that machine alone.
import type { Machine } from '../../core/machine.ts';
import { ceilingFactsOf } from '../../core/registry/ceiling.ts';
import type { Bandwidth } from '../../machine/bandwidth/bandwidth.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { singleStreamsOf } from '../../store/single-streams.ts';
import { memoryHere } from './sites.ts';
import type { SpeedQuestion } from './speed.ts';

/** With no name, the command changes the machine that it is run on. */
export function howToSet({ machine, memory }: SpeedQuestion, flag: string): string {
  const isAnother = memory && memory.host !== machine?.id;
  const name = /^\w[\w.-]*$/.test(machine?.name ?? '') ? machine?.name : 'NAME';
  return `\`pitwall machines set ${isAnother ? `${name} ` : ''}${flag} GB/S\``;
}

/** What a probe gave when the machine last ran something on its CPU. */
async function recorded(store: Store, { id, cores }: Machine): Promise<Bandwidth | null> {
  const facts = (await singleStreamsOf(store, id, await loadRegistry(store)))
    .map(ceilingFactsOf)
    .find((one) => one?.on === 'cpu' && one.bandwidth?.source === 'probe' && one.variant?.cores === cores);
  return facts?.bandwidth ? { ...facts.bandwidth, quiet: true } : null;
}

/** Or why it is not known, as the rest of a sentence. */
export async function systemOf(store: Store, question: SpeedQuestion, mayProbe: boolean): Promise<Bandwidth | string> {
  const { machine } = question;
  if (machine === null) return 'its memory is not known.';
  if (machine.bandwidth_gb_s !== null) return { gb_s: machine.bandwidth_gb_s, source: 'user', quiet: true };
  const memory = question.memory ?? memoryHere(machine);
  const found =
    (await memory.bandwidth?.(mayProbe)) ?? (memory.host === machine.id ? null : await recorded(store, machine));
  if (found) return found;
  const give = `give its bandwidth with ${howToSet(question, '--bandwidth')}`;
  if (!memory.bandwidth) return `its memory cannot be probed from here. Ask a hub that it is connected to, or ${give}.`;
  return mayProbe
    ? `memory could not be probed: the machine was too busy, or had too little free. Ask again when it is idle, or ${give}.`
    : 'memory has not been probed yet, and is not while a job is running. Ask again after it.';
}
