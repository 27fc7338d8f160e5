// Gives each machine of `--on` an engine, and that engine's name for the model.
import { existsSync } from 'node:fs';
import { baseAddress } from '../../core/address.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { absentError } from '../../core/fleet/absence.ts';
import { canFetch } from '../../core/fleet/fetchable.ts';
import { type ModelKeys, matchModel } from '../../core/fleet/match.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { otherHubOf } from '../../core/fleet/other-hub.ts';
import { engineName } from '../../core/lane-names.ts';
import type { Lane } from '../../core/spec.ts';
import { listSome, oneLine } from '../../core/text.ts';
import type { Entry } from './entries.ts';

/** A machine that `all` passed over. */
export interface LeftOut {
  machine: string;
  reason: string;
}

export interface Field {
  lanes: Lane[];
  leftOut: LeftOut[];
  /** A line for each machine whose engine has another name for the model. */
  renamed: string[];
}

const SYNONYMS: Record<string, string> = { 'built-in': BUILTIN, 'llama-server': 'llama.cpp' };

export const isAddress = (written: string): boolean => /[:/]/.test(written);

/** The built-in engine is llama.cpp too, but that word means the server. */
function wordsFor({ address, framework, control }: EngineInfo): string[] {
  return address === BUILTIN ? [BUILTIN] : [control?.name, framework].flatMap((word) => word?.toLowerCase() ?? []);
}

export function enginesNamed({ engines }: MemberView, written: string | null): EngineInfo[] {
  if (written === null) return engines;
  const spelled = (address: string): string => address.replace('//localhost', '//127.0.0.1');
  if (isAddress(written)) return engines.filter(({ address }) => spelled(address) === spelled(baseAddress(written)));
  const word = written.toLowerCase();
  return engines.filter((engine) => wordsFor(engine).some((own) => own === word || own === SYNONYMS[word]));
}

const isBuiltin = (model: string): boolean => /^(shape|hf):/i.test(model);

/**
 * Where a lane that cannot run is sent, so that it fails for the most telling reason. A server of no known kind may
 * answer to any name with whatever it has loaded, so it is never chosen for a model that it does not list.
 */
function likeliest(engines: readonly EngineInfo[], model: string): string {
  const servers = isBuiltin(model) ? [] : engines.filter(({ address }) => address !== BUILTIN);
  const found =
    servers.find(({ problem }) => problem !== null) ??
    servers.find((engine) => canFetch(engine, model)) ??
    servers.find(({ framework }) => framework !== null);
  return found?.address ?? BUILTIN;
}

/** It has just joined and is slow to say what it has, so nothing can be said to be missing. */
const isUnlisted = ({ online, engines, problems }: MemberView): boolean =>
  online && engines.length === 0 && problems.some(({ code }) => code === 'no_answer');

function fallback(view: MemberView, { engine, model }: Entry<MemberView>): string {
  if (isUnlisted(view) && (engine === null ? !isBuiltin(model) : !isAddress(engine))) {
    const remedy = 'Run this again in a moment. If it lasts, run `pitwall doctor` there.';
    throw new PitwallError('busy', `${view.name} has not listed its engines yet. ${remedy}`);
  }
  if (engine === null) return likeliest(view.engines, model);
  const [named] = enginesNamed(view, engine);
  if (named || isAddress(engine)) return named?.address ?? baseAddress(engine);
  if (!view.online) return BUILTIN;
  const known = view.engines.map((one) => wordsFor(one)[0] ?? engineName(one.address));
  throw new PitwallError('usage', `${view.name} has no engine "${oneLine(engine, 60)}". It has ${listSome(known)}.`);
}

export function whyAbsent({ excluded, online }: MemberView): string | null {
  return excluded ? 'excluded' : online ? null : 'offline';
}

function whyNot(view: MemberView, { engine, model }: Entry<MemberView>, keys: ModelKeys): string | null {
  if (isUnlisted(view)) return 'engines not listed yet';
  const engines = enginesNamed(view, engine);
  if (engines.length === 0 && engine !== null) return `no ${engine}`;
  const match = matchModel(model, engines, keys);
  if (match.status === 'ambiguous') return `${model} could be ${match.choices.map((one) => one.model).join(' or ')}`;
  const down = engines.find(({ address, problem }) => problem !== null && address === likeliest(engines, model));
  return match.status === 'found' ? null : down ? `${engineName(down.address)} is down` : `no ${model}`;
}

const isFile = (model: string): boolean =>
  !/^hf:/i.test(model) && (/\.gguf$/i.test(model) || (/^[./~]/.test(model) && existsSync(model)));

function checkFiles(entries: readonly Entry<MemberView>[], views: readonly MemberView[]): void {
  for (const { model } of entries) {
    if (!isFile(model) || views.some(({ engines }) => matchModel(model, engines).status !== 'missing')) continue;
    throw new PitwallError(
      'usage',
      `No machine serves ${oneLine(model, 200)}, and a file cannot be sent with --on. Serve it there with llama-server, ` +
        'name it as hf:owner/repo, or leave out --on to run it here.',
    );
  }
}

/** A machine that is named outright always gets a lane, which fails if it cannot run. `all` takes those that can. */
export function fieldOf(entries: readonly Entry<MemberView>[], views: readonly MemberView[], keys: ModelKeys): Field {
  checkFiles(entries, views);
  const leftOut: LeftOut[] = [];
  const renamed: string[] = [];

  function machinesOf(entry: Entry<MemberView>): MemberView[] {
    if (entry.machine !== 'all') return [entry.machine];
    return views.filter((view) => {
      if (entries.some(({ machine }) => machine === view)) return false;
      const why = whyAbsent(view) ?? whyNot(view, entry, keys);
      if (why !== null) leftOut.push({ machine: view.name, reason: why });
      return why === null;
    });
  }

  const lanes = entries.flatMap((entry) =>
    machinesOf(entry).map((view): Lane => {
      const match = matchModel(entry.model, enginesNamed(view, entry.engine), keys);
      if (match.status !== 'found') return { machine: view.name, engine: fallback(view, entry), model: entry.model };
      const isSame = [entry.model, `${entry.model}:latest`].includes(match.model);
      if (!isSame) renamed.push(`On ${view.name}, ${entry.model} is ${match.model}.`);
      // The name as it was written is kept where it will do, so that this run pairs with one that had no --on.
      return {
        machine: view.name,
        engine: match.engine.address,
        model: isSame && match.engine.kind === 'ollama' ? entry.model : match.model,
      };
    }),
  );
  if (lanes.length > 0) return { lanes, leftOut, renamed };
  throw nobodyCan(leftOut, views, '`pitwall machines` shows them, and `pitwall models` what each one has.');
}

export function nobodyCan(leftOut: readonly LeftOut[], views: readonly MemberView[], remedy: string): PitwallError {
  const elsewhere = views.find(otherHubOf);
  if (elsewhere) return absentError(elsewhere);
  if (leftOut.length === 0) return new PitwallError('not_found', 'The hub has no machines. Add one on its page.');
  return new PitwallError('unknown_model', `No machine can run this: ${leftOutList(leftOut)}. ${remedy}`);
}

export function leftOutList(leftOut: readonly LeftOut[]): string {
  const namesFor = (why: string): string[] => [
    ...new Set(leftOut.filter(({ reason }) => reason === why).map(({ machine }) => machine)),
  ];
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  return reasons.map((why) => `${listSome(namesFor(why), 30)} (${why})`).join('; ');
}
