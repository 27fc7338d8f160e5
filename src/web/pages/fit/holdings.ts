// The models that the user's machines have, for the page to offer.
import type { MemberView } from '../../../core/fleet/member.ts';
import { plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import type { FitQuestion } from '../../data/fit.ts';
import { choicesOf, engineLabel, isLoadedHere, laneOf, modelLabel } from '../../fleet/engines.ts';

export interface Holding {
  group: string;
  label: string;
  subject: { model: string; engine?: string };
}

export interface Holdings {
  isFleet: boolean;
  /** What the machines that are judged by default are called. Null where there are none. */
  title: string | null;
  models: Holding[];
}

function ofOne({ name, engines }: MemberView): Holdings {
  const models = choicesOf(engines.filter(isLoadedHere)).map((choice) => ({
    group: engineLabel(choice.engine),
    label: modelLabel({ ...choice.model, ready: true }),
    subject: laneOf(choice),
  }));
  return { isFleet: false, title: `This one: ${visible(name)}`, models };
}

/** An address means another engine on each machine, so a model goes by its name alone, and is listed once. */
function ofFleet(machines: readonly MemberView[]): Holdings {
  const all = choicesOf(machines.flatMap(({ online, engines }) => (online ? engines.filter(isLoadedHere) : [])));
  const models = all.map(({ engine, model }): [string, Holding] => [
    model.name,
    {
      group: engine.kind === 'builtin' ? 'Built-in' : 'Ollama',
      label: visible(model.name),
      subject: { model: model.name },
    },
  ]);
  return {
    isFleet: true,
    title: `The fleet: ${plural(machines.length, 'machine')}`,
    models: [...new Map(models).values()],
  };
}

export function holdingsOf(machines: readonly MemberView[] = []): Holdings {
  if (machines.some(({ own }) => !own)) return ofFleet(machines);
  return machines[0] ? ofOne(machines[0]) : { isFleet: false, title: null, models: [] };
}

export function heldAs({ model, engine }: FitQuestion, { models }: Holdings): Holding | undefined {
  return models.find(({ subject }) => subject.model === model && (!engine || (subject.engine ?? engine) === engine));
}
