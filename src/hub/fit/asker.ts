// How a hub answers `fit`: where it reads the model, and how it reaches each machine's memory.
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import type { FitQuestion } from '../../core/fit/question.ts';
import { READ_BANDWIDTH, READ_FREE_MEMORY } from '../../core/fleet/fit.ts';
import { advertOf } from '../../core/fleet/match.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { isShape } from '../../core/registry/registry.ts';
import { oneLine } from '../../core/text.ts';
import type { Bandwidth } from '../../machine/bandwidth/bandwidth.ts';
import { findModel } from '../../services/fit/find-model.ts';
import type { Asker, FoundModel } from '../../services/fit/fit.ts';
import { recentAnswers } from '../../services/fit/recent.ts';
import { chosenAmong, type Memory, type Sites, sitesOf } from '../../services/fit/sites.ts';
import type { Member } from '../../services/machines/members.ts';
import { hasJobOn, hostOf } from '../fleet/hosts.ts';
import type { Services } from '../routes/shared.ts';
import { within } from './patience.ts';
import { KEEP_MODEL_MS, servedReader } from './served.ts';

const KEEP_ENGINES_MS = 2000;
const FREE_MS = 1000;
/** A probe takes under a second. */
const PROBE_MS = 4000;

interface Copy {
  view: MemberView;
  engine: EngineInfo;
}

function copiesOf(views: readonly MemberView[], model: string, address: string | undefined): Copy[] {
  return views.flatMap((view) =>
    view.engines
      .filter((engine) => engine.address === (address ?? engine.address) && advertOf(engine, model))
      .map((engine) => ({ view, engine })),
  );
}

/** One tag may be other weights on another machine, and the answer is for one copy. */
function otherCopies([read, ...others]: Copy[], model: string): string[] {
  const quantizationOf = ({ engine }: Copy): string | undefined => advertOf(engine, model)?.quantization?.toUpperCase();
  const own = read && quantizationOf(read);
  return others.flatMap((copy) => {
    const [theirs, { name }] = [quantizationOf(copy), copy.view];
    if (!own || !theirs || theirs === own || copy.view === read.view) return [];
    return `This is for ${read.view.name}'s copy, which is ${own}. On ${name} that name is ${theirs}: ask about ${name} alone for it.`;
  });
}

export function fleetAsker({ store, fleet, agent }: Services): (question: FitQuestion) => Asker {
  const models = recentAnswers<FoundModel>(KEEP_MODEL_MS);
  const adverts = recentAnswers<EngineInfo[]>(KEEP_ENGINES_MS);
  const readServed = servedReader(fleet);
  const listEngines = (): Promise<EngineInfo[]> => adverts('', async () => agent?.engines() ?? []);

  function findHere(model: string, engine: string | undefined): Promise<FoundModel> {
    // Several requests may wait for one reading, so none of them may cancel it. Each of its steps has a deadline.
    const { signal } = new AbortController();
    return findModel(model, { engine, listEngines, keys: agent?.keys ?? {}, allowPaths: false, signal });
  }

  /** The copy of a machine that was named comes first, then the hub's own, and then any other's. */
  async function find(model: string, engine: string | undefined, named: string[]): Promise<FoundModel> {
    const isAlone = (await fleet.members()).every(({ isOwn }) => isOwn);
    if (isAlone || (isShape(model) && (engine ?? BUILTIN) === BUILTIN)) return findHere(model, engine);
    const all = await fleet.views();
    const rank = ({ id, own, online }: MemberView): number => (named.includes(id) ? 0 : 3) + (own ? 0 : online ? 1 : 2);
    const isAsked = ({ id, own }: MemberView): boolean => !engine || (named.length > 0 ? named.includes(id) : own);
    const views = all.filter(isAsked).sort((a, b) => rank(a) - rank(b));
    const copies = copiesOf(views, model, engine);
    const [first] = copies;
    if (!first && engine && views[0] && !views.some(({ own }) => own)) {
      const problem = `No engine at ${oneLine(engine, 100)} on ${views[0].name} has "${oneLine(model, 100)}".`;
      throw new PitwallError('unknown_model', `${problem} Ask without the engine.`);
    }
    if (!first) return findHere(model, engine);
    const found = first.view.own
      ? await findHere(model, engine)
      : await readServed(first.view, first.engine, model).catch((error: unknown) =>
          // A public name can be read where it was pulled from. For any other, the machine's reason is the one to tell.
          engine ? Promise.reject(error) : findHere(model, undefined).catch(() => Promise.reject(error)),
        );
    const differing = otherCopies(copies, model);
    return { ...found, anatomy: { ...found.anatomy, notes: [...found.anatomy.notes, ...differing] } };
  }

  function reach(member: Member): Memory | null {
    if (!member.seen || !fleet.linkTo(member.id)) return null;
    let isSilent = false;
    const ask = async <T>(ms: number, work: (signal: AbortSignal) => Promise<T>): Promise<T | null> =>
      isSilent || (await hasJobOn(fleet, hostOf(member)))
        ? null
        : within(ms, member.name, work).catch(() => {
            isSilent = true;
            return null;
          });
    return {
      host: member.seen.machine.id,
      free: (): Promise<number | null> =>
        ask(FREE_MS, (signal) => fleet.call(member, READ_FREE_MEMORY, null, { signal })),
      bandwidth: (probe): Promise<Bandwidth | null> =>
        ask(PROBE_MS, (signal) => fleet.call(member, READ_BANDWIDTH, { probe }, { signal })),
    };
  }

  return ({ engine, machine: names }) => {
    const chosen = async (): Promise<Member[]> => chosenAmong(await fleet.members(), names, ({ isOwn }) => isOwn);
    return {
      async findModel(model): Promise<FoundModel> {
        const named = names ? (await chosen()).map(({ id }) => id) : [];
        return models(JSON.stringify([engine, model, named]), () => find(model, engine, named));
      },
      sites: async (): Promise<Sites> => sitesOf(store, await chosen(), reach),
      judgesElsewhere: false,
      mayProbe: async (host): Promise<boolean> => !(await hasJobOn(fleet, host)),
    };
  };
}
