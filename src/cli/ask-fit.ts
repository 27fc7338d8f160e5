// Where `fit` is answered: by the hub, which can ask the other machines, or here, from what the store has of them.
import { existsSync } from 'node:fs';
import type { MachinesReply } from '../core/api.ts';
import type { EngineInfo } from '../core/catalog.ts';
import { PitwallError } from '../core/errors.ts';
import { checkQuestion, type FitQuestion, isAboutOwnMachines } from '../core/fit/question.ts';
import type { FitReport } from '../core/fit/report.ts';
import { findModel } from '../services/fit/find-model.ts';
import { type Asker, askFit, type FoundModel } from '../services/fit/fit.ts';
import { chosenAmong, type Sites, sitesOf, sitesOfViews } from '../services/fit/sites.ts';
import type { HubChoice, HubClient } from '../services/hub-client/find.ts';
import { listMembers } from '../services/machines/members.ts';
import { storedMembers } from '../store/members.ts';
import { withScratchStore } from '../store/open.ts';
import type { Store } from '../store/schema.ts';
import { keysFor } from './options/job.ts';
import { withStoreBriefly } from './with-store.ts';

/** A question as it is written in `GET /api/fit`. */
export type FitQuery = Record<string, string | string[]>;

type Options = HubChoice & { apiKey?: string };

/** A hub takes no path and no key, and its engines are not the ones at this machine's addresses. */
function isReadOnlyHere({ model = '', engine }: FitQuestion): boolean {
  return engine !== undefined || (!/^(shape|hf):/i.test(model) && (/\.gguf$/i.test(model) || existsSync(model)));
}

function askHub(hub: HubClient, query: FitQuery): Promise<FitReport> {
  const pairs = Object.entries(query).flatMap(([field, value]) => [value].flat().map((one) => [field, one]));
  return hub.request('GET', `/api/fit?${new URLSearchParams(pairs as [string, string][])}`);
}

function askerHere({ engine }: FitQuestion, { apiKey }: Options, sites: () => Promise<Sites>): Asker {
  const named = engine === undefined ? [] : [engine];
  const keys = keysFor(named, apiKey === undefined ? [] : [apiKey]);
  const listEngines = async (): Promise<EngineInfo[]> =>
    (await import('../services/engines.ts')).listEngines(named, keys);
  const search = { engine, listEngines, keys, allowPaths: true, signal: new AbortController().signal };
  return {
    findModel: (model: string): Promise<FoundModel> => findModel(model, search),
    sites,
    judgesElsewhere: true,
    mayProbe: async (): Promise<boolean> => true,
  };
}

function fromStore(store: Store, question: FitQuestion, options: Options): Promise<FitReport> {
  async function sites(): Promise<Sites> {
    const members = await listMembers(store, await (await import('../machine/machine.ts')).describeMachine());
    return sitesOf(
      store,
      chosenAmong(members, question.machine, ({ isOwn }) => isOwn),
      () => null,
    );
  }
  return askFit(store, question, askerHere(question, options, sites));
}

/** The model is read here, and judged for the hub's machines as it describes them. */
function fromViews(hub: HubClient, question: FitQuestion, options: Options): Promise<FitReport> {
  async function sites(): Promise<Sites> {
    const { machines } = await hub.request<MachinesReply>('GET', '/api/machines?probe=false');
    return sitesOfViews(chosenAmong(machines, question.machine, ({ own }) => own));
  }
  return withScratchStore((store) => askFit(store, question, askerHere(question, options, sites)));
}

/** For a fleet, the hub on this data folder knows more than its store. Whatever it cannot answer is tried here. */
async function fromHome(store: Store, question: FitQuestion, query: FitQuery, options: Options): Promise<FitReport> {
  if (isReadOnlyHere(question) || (await storedMembers(store)).length === 0) return fromStore(store, question, options);
  const hub = await (await import('../services/hub-client/find.ts')).findHub({}).catch(() => null);
  if (!hub) return fromStore(store, question, options);
  return askHub(hub, query).catch((error: unknown) => {
    const isOfHub = error instanceof PitwallError && error.code === 'busy';
    return fromStore(store, question, options).catch((own: unknown) => Promise.reject(isOfHub ? error : own));
  });
}

export async function askFitAnywhere(question: FitQuestion, query: FitQuery, options: Options): Promise<FitReport> {
  checkQuestion(question);
  if ((options.hub ?? process.env.PITWALL_HUB) && (isAboutOwnMachines(question) || !isReadOnlyHere(question))) {
    const hub = await (await import('../services/hub-client/find.ts')).needHub(options);
    return isReadOnlyHere(question) ? fromViews(hub, question, options) : askHub(hub, query);
  }
  try {
    return await withStoreBriefly((store) => fromHome(store, question, query, options));
  } catch (error) {
    // The store only refines the answer, so one that cannot be opened is no reason to give none.
    if (!(error instanceof PitwallError) || (error.code !== 'store' && error.code !== 'disk')) throw error;
    const report = await withScratchStore((store) => fromStore(store, question, options));
    const note = `Your own registry entries, overrides and runs were left out. ${error.message}`;
    return { ...report, notes: [...report.notes, note] };
  }
}
