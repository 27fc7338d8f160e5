// Reads what a model is made of on the machine whose engine has it.
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { READ_MODEL } from '../../core/fleet/fit.ts';
import { advertOf } from '../../core/fleet/match.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { isShape } from '../../core/registry/registry.ts';
import type { FoundModel } from '../../services/fit/fit.ts';
import { recentAnswers } from '../../services/fit/recent.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { hasJobOn, hostOf } from '../fleet/hosts.ts';
import { within } from './patience.ts';

/** A slider asks several times a second, and a form each time that it changes. */
export const KEEP_MODEL_MS = 180_000;

/** A server may name a repository, whose headers are then fetched. */
const READ_MS = 60_000;

export type ReadServed = (view: MemberView, engine: EngineInfo, model: string) => Promise<FoundModel>;

/** A machine that is offline or being timed is not asked, but what it said lately still stands. */
export function servedReader(fleet: Fleet): ReadServed {
  const recent = recentAnswers<FoundModel>(KEEP_MODEL_MS);

  async function read(view: MemberView, engine: string, model: string): Promise<FoundModel> {
    if (engine === BUILTIN && isShape(model)) {
      return { anatomy: (await import('../../engines/anatomy/shape.ts')).shapeAnatomy(model), elsewhere: null };
    }
    const member = await fleet.find(view.id);
    if (await hasJobOn(fleet, hostOf(member))) {
      throw new PitwallError('busy', `${view.name} has the model, and is being timed. Ask again after its run.`);
    }
    // Several requests may wait for one reading, so none of them may cancel it.
    return within(READ_MS, view.name, (signal) => fleet.call(member, READ_MODEL, { engine, model }, { signal }));
  }

  return (view, engine, model) => {
    const key = JSON.stringify([isShape(model) ? null : view.id, engine.address, model, advertOf(engine, model)]);
    return recent(key, () => read(view, engine.address, model));
  };
}
