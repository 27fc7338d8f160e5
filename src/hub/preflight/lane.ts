// What one machine's state and adverts say against a lane.

import type { EngineInfo } from '../../core/catalog.ts';
import { computeRefusal } from '../../core/compute/limits.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { howToEnrol } from '../../core/fleet/absence.ts';
import { canFetch } from '../../core/fleet/fetchable.ts';
import { advertOf, matchModel } from '../../core/fleet/match.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { otherHubOf } from '../../core/fleet/other-hub.ts';
import { whyOutdated } from '../../core/fleet/outdated.ts';
import type { Finding, Fix } from '../../core/fleet/preflight.ts';
import { noComfyui, whyWrongEngine } from '../../core/fleet/suited.ts';
import { engineName } from '../../core/lane-names.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Lane, Spec } from '../../core/spec.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { imageFaults } from './image.ts';

export type Fault = Omit<Finding, 'machine'>;

const pathOf = ({ id }: MemberView): string => `/api/machines/${encodeURIComponent(id)}`;

function unreachable({ name, last_seen_at, address, problems }: MemberView): Fault {
  const elsewhere = otherHubOf({ problems });
  if (elsewhere) return { code: 'unreachable', blocks: true, message: elsewhere, fix: null };
  const state = last_seen_at === null ? 'has never connected' : 'is offline';
  const listening = address === null ? '' : `, listening at ${address}`;
  const cause = problems.find(({ severity }) => severity === 'error');
  const start = `Start \`pitwall agent\` on it${listening}. The pasted command installs that as ~/.pitwall/bin/pitwall.`;
  const remedy = last_seen_at === null ? howToEnrol(name) : start;
  const message = `${name} ${state}. ${cause ? oneLine(cause.message, 1000) : remedy}`;
  return { code: 'unreachable', blocks: true, message, fix: null };
}

/** Its link has not yet been given up, and it may only be slow. */
function silent({ name }: MemberView): Fault {
  const message = `${name} is slow to answer, or has just lost its link. The others will not wait long for it.`;
  return { code: 'unreachable', blocks: false, message, fix: null };
}

function excluded(view: MemberView): Fault {
  const fix: Fix = { label: 'Include', method: 'PATCH', path: pathOf(view), body: { excluded: false } };
  return {
    code: 'excluded',
    blocks: false,
    message: `${view.name} is excluded, so it runs only when it is named.`,
    fix,
  };
}

function busy(name: string, runId: string | null): Fault {
  const path = `/api/runs/${runId}/cancel`;
  const fix: Fix | null = runId === null ? null : { label: 'Cancel that run', method: 'POST', path, body: {} };
  const message = `${name} is busy with ${runId === null ? 'another run' : `run ${runId}`}. Wait for it, or cancel it.`;
  return { code: 'busy', blocks: true, message, fix };
}

/** A hub runs one job at a time, on whichever machines. */
export const hubBusy = (runId: string | null): Finding => ({ ...busy('The hub', runId), machine: null });

function engineDown(view: MemberView, address: string, engine: EngineInfo | undefined): Fault {
  const control = engine?.control;
  if (control?.can_start && control.state === 'stopped') {
    const path = `${pathOf(view)}/engines/${control.name}/start`;
    const message = `${control.name} is stopped on ${view.name}.`;
    return {
      code: 'engine_down',
      blocks: true,
      message,
      fix: { label: `Start ${control.name}`, method: 'POST', path, body: {} },
    };
  }
  const message = engine
    ? `On ${view.name}: ${oneLine(engine.problem ?? '')}`
    : `${view.name} has no engine at ${engineName(address)}. Start it there, and name it with --engine if it is not found.`;
  return { code: 'engine_down', blocks: true, message, fix: null };
}

function otherwise(view: MemberView, engine: EngineInfo, model: string, registry: Registry): string {
  const match = matchModel(model, view.engines, registry);
  if (match.status === 'ambiguous') return `Name one of ${listSome(match.choices.map((choice) => choice.model))}.`;
  if (match.status === 'found') return `It has ${match.model} on ${engineName(match.engine.address)}.`;
  const names = engine.models.filter(({ generates_text, remote }) => generates_text && !remote).map(({ name }) => name);
  return names.length > 0 && engine.address !== BUILTIN ? `It has ${listSome(names, 4)}.` : '';
}

function missingModel(view: MemberView, engine: EngineInfo, model: string, registry: Registry): Fault | null {
  const advert = advertOf(engine, model);
  const fault = (blocks: boolean, message: string, fix: Fix | null = null): Fault => {
    return { code: 'missing_model', blocks, message: oneLine(message, 1000), fix };
  };
  if (advert?.remote || advert?.generates_text === false) {
    const why = advert.remote ? 'runs on another host' : 'does not generate text';
    return fault(true, `On ${view.name}, ${advert.name} ${why}. Choose a local text model.`);
  }
  if (advert) return null;
  const body = { engine: engine.address, model };
  const sync: Fix = { label: 'Sync', method: 'POST', path: `${pathOf(view)}/models/sync`, body };
  if (engine.address === BUILTIN && matchModel(model, [engine]).status === 'found') {
    return /^hf:/i.test(model)
      ? fault(false, `${view.name} has yet to download ${model}, so it may start late.`, sync)
      : null;
  }
  if (engine.kind === 'openai' && engine.framework === null) {
    // A gateway may serve names that it does not list, and some servers list none.
    const message = `${view.name}'s server does not list ${model}, and may answer with another model.`;
    return engine.models.length > 0 ? fault(false, message) : null;
  }
  const where = engine.address === BUILTIN ? '' : ` on ${engine.framework ?? engineName(engine.address)}`;
  const message = `${view.name} does not have ${model}${where}. ${otherwise(view, engine, model, registry)}`;
  return fault(true, message, engine.address !== BUILTIN && canFetch(engine, model) ? sync : null);
}

/** What the hub knows, beyond a machine's view. */
export interface Circumstances {
  spec: Spec;
  registry: Registry;
  /** The file names of those that the hub can sync. */
  checkpoints: readonly string[];
  /** Of the run that keeps the machine busy, where the hub can cancel it. */
  runId: string | null;
}

function engineFaults(lane: Lane, view: MemberView, { spec, registry, checkpoints }: Circumstances): (Fault | null)[] {
  if (spec.kind === 'compute') {
    const message = computeRefusal(spec, view.machine && { ...view.machine, name: view.name });
    return message ? [{ code: 'too_small', blocks: true, message, fix: null }] : [];
  }
  const engine = view.engines.find(({ address }) => address === lane.engine);
  // A busy machine is not asked, and nor is one that joins on a busy host, which then lists not even the built-in engine.
  if (!engine && (view.busy || view.engines.length === 0)) return [];
  if (!engine && spec.kind === 'image') {
    return [{ code: 'engine_down', blocks: true, message: noComfyui(view.name, lane.engine), fix: null }];
  }
  if (engine?.problem !== null) return [engineDown(view, lane.engine, engine)];
  if (spec.kind === 'image') return imageFaults(spec, lane, view, engine, checkpoints);
  const message = whyWrongEngine(spec, engine, view.name);
  if (message) return [{ code: 'wrong_engine', blocks: true, message, fix: null }];
  return [missingModel(view, engine, lane.model, registry)];
}

export function laneFindings(lane: Lane, view: MemberView, circumstances: Circumstances): Finding[] {
  const { runId, spec } = circumstances;
  const outdated = whyOutdated(view, spec.kind);
  const ofJob = (): (Fault | null)[] =>
    outdated
      ? [{ code: 'outdated_agent', blocks: true, message: outdated, fix: null }]
      : engineFaults(lane, view, circumstances);
  const faults = [
    view.excluded && excluded(view),
    !view.online && unreachable(view),
    view.online && view.busy && busy(view.name, runId),
    view.online && view.problems.some(({ code }) => code === 'no_answer') && silent(view),
    // What a machine last said may be no longer true by the time that it is back.
    ...(view.online ? ofJob() : []),
  ];
  return faults.flatMap((fault) => (fault ? { ...fault, machine: view.name } : []));
}
