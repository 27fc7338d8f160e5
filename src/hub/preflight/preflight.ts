// What stands in the way of a job, or would make its lanes unlike.
import { PitwallError } from '../../core/errors.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Finding, Preflight } from '../../core/fleet/preflight.ts';
import { advertisedWeights, weightsDifferences } from '../../core/fleet/weights.ts';
import { laneNames } from '../../core/lane-names.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { isText } from '../../core/run-spec.ts';
import type { Lane, Spec } from '../../core/spec.ts';
import { listAll } from '../../core/text.ts';
import { findMember, type Member } from '../../services/machines/members.ts';
import { listCheckpoints } from '../../store/model-policy.ts';
import { loadRegistry } from '../../store/registry.ts';
import { servedReader } from '../fit/served.ts';
import type { Services } from '../routes/shared.ts';
import { hubBusy, laneFindings } from './lane.ts';
import { sizeLane } from './size.ts';

interface Entrant {
  lane: Lane;
  name: string;
  view: MemberView;
}

const warning = (code: Finding['code'], message: string): Finding => {
  return { code, machine: null, blocks: false, message, fix: null };
};

function sharedHosts(entrants: readonly Entrant[]): Finding[] {
  const views = [...new Set(entrants.map(({ view }) => view))];
  return views.flatMap((view) => {
    const group = views.filter((other) => other === view || view.shares_host_with.includes(other.name));
    if (group.length < 2 || group[0] !== view) return [];
    const names = listAll(group.map(({ name }) => name));
    return warning('shared_host', `${names} share one host, so they slow each other. Race them apart to time each.`);
  });
}

/** On one machine, a difference of weights is what the run is about. */
function differentWeights(entrants: readonly Entrant[], registry: Registry): Finding[] {
  if (new Set(entrants.map(({ view }) => view)).size < 2) return [];
  const weights = entrants.map(({ lane, name, view }) => {
    const engine = view.engines.find(({ address }) => address === lane.engine);
    return advertisedWeights(name, lane.model, engine, registry);
  });
  return weightsDifferences(weights).map(({ message }) => warning('different_weights', message));
}

function memberOf({ machine }: Lane, members: readonly Member[]): Member {
  const member = machine === undefined ? members.find(({ isOwn }) => isOwn) : findMember(members, machine);
  if (member) return member;
  throw new PitwallError('usage', 'This hub has no machine of its own, so each lane must name one.');
}

export function preflighter({ store, fleet, dispatcher }: Services): (spec: Spec) => Promise<Preflight> {
  const read = servedReader(fleet);
  return async (spec) => {
    const members = await fleet.members();
    const ids = spec.lanes.map((lane) => memberOf(lane, members).id);
    const [views, registry] = await Promise.all([fleet.views({ only: ids }), loadRegistry(store)]);
    const checkpoints = spec.kind === 'image' ? (await listCheckpoints(store)).map(({ filename }) => filename) : [];
    const placed = spec.lanes.map((lane, index) => ({ lane, view: findMember(views, ids[index] as string) }));
    const lanes = placed.map(({ lane, view }) => ({ ...lane, machine: view.name }));
    const names = laneNames({ ...spec, lanes } as Spec);
    const judged = await Promise.all(
      placed.map(async ({ lane, view }, index) => {
        const found = laneFindings(lane, view, {
          spec,
          registry,
          checkpoints,
          runId: dispatcher.runOn(view.id),
        });
        const { fit, findings } = await sizeLane(spec, lane, view, read);
        if (fit && view.machine) dispatcher.fits.keep(spec, lane, view.machine, fit);
        const ready = !found.some(({ blocks }) => blocks);
        return { lane, name: names[index] as string, view, ready, fit, findings: [...found, ...findings] };
      }),
    );
    const starters = judged.filter(({ ready }) => ready);
    const all = [
      ...(dispatcher.isBusy && !views.some(({ busy }) => busy) ? [hubBusy(dispatcher.runId)] : []),
      ...judged.flatMap(({ findings }) => findings),
      ...sharedHosts(starters),
      ...(isText(spec) ? differentWeights(starters, registry) : []),
    ];
    return {
      // A machine with several lanes is offline or busy only once.
      findings: [...new Map(all.map((finding) => [finding.message, finding])).values()],
      lanes: judged.map(({ ready, fit }) => ({ ready, fit })),
    };
  };
}
