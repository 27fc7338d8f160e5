// Answers a question about fit, for the command line and the hub.
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { anatomyOfSize, answer, targetsFor } from '../../core/fit/answer.ts';
import { checkQuestion, type FitQuestion, isAboutOwnMachines } from '../../core/fit/question.ts';
import type { FitReport, MachineFit } from '../../core/fit/report.ts';
import { formatBytes } from '../../core/format.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { type Site, type Sites, withKnownCpu } from './sites.ts';
import { predictSpeed } from './speed.ts';

export interface FoundModel {
  anatomy: Anatomy;
  /** The address of the engine that has it, when that is not known to be on the machine that reaches it. */
  elsewhere: string | null;
}

export interface Asker {
  findModel(model: string): Promise<FoundModel>;
  /** The user's machines, or those that the question names. */
  sites(): Promise<Sites>;
  /** Whether a model that is served elsewhere still gets a lone machine's verdict. A bare label would mislead. */
  judgesElsewhere: boolean;
  /** Whether no job is running on that hardware. */
  mayProbe(host: string): Promise<boolean>;
}

const ASK_ABOUT_ANOTHER = "Give a GPU's name or its memory to ask about that.";
const NO_SITES: Sites = { sites: [], notes: [] };

async function crowding({ label, peak_bytes, memory }: MachineFit, site: Site | undefined): Promise<string[]> {
  const free = site && memory !== 'discrete' && label !== 'fail' ? await site.memory.free() : null;
  if (free === null || free >= peak_bytes) return [];
  return [`Only ${formatBytes(free)} is free right now. Close other programs, or unload other models, first.`];
}

function elsewhereNote(address: string, judged: number): string {
  const verdict =
    ['There is no verdict for it.', 'The verdict is for this one.'][judged] ?? 'The verdicts are not for it.';
  return `The engine at ${address} seems to be on another machine. ${verdict} ${ASK_ABOUT_ANOTHER}`;
}

export async function askFit(store: Store, question: FitQuestion, asker: Asker): Promise<FitReport> {
  checkQuestion(question);
  const registry = await loadRegistry(store);
  // Before the model, so that a misspelt GPU is not told only after a download.
  const others = targetsFor(question, registry, null);
  const [{ anatomy: read, elsewhere }, known] = await Promise.all([
    question.size ? { anatomy: anatomyOfSize(question.size), elsewhere: null } : asker.findModel(question.model ?? ''),
    isAboutOwnMachines(question)
      ? asker.sites().then((all) => (question.gpus === 0 ? withKnownCpu(all) : all))
      : NO_SITES,
  ]);
  // A caller that names an engine takes the first verdict for that engine's.
  const isOfOneEngine = question.engine !== undefined || (question.machine === undefined && known.sites.length === 1);
  const sites = elsewhere && isOfOneEngine && !asker.judgesElsewhere ? [] : known.sites;
  const targets = sites.length > 0 ? sites.flatMap(({ machine }) => targetsFor(question, registry, machine)) : others;
  const { report, anatomy } = answer(question, read, targets);

  report.notes.push(...known.notes);
  if (known.sites.length > 0 && elsewhere) report.notes.push(elsewhereNote(elsewhere, sites.length));
  else if (targets.length + known.notes.length === 0) {
    report.notes.push(`This hub has no machine of its own. ${ASK_ABOUT_ANOTHER}`);
  }

  // Machines are asked at once, but those on one host in turn: two probes of one memory would each see half.
  const turns = new Map<string | undefined, Promise<void>>();
  for (const [index, { target }] of targets.entries()) {
    const [fit, site] = [report.machines[index] as MachineFit, sites[index]];
    const host = site?.memory.host;
    async function complete(): Promise<void> {
      if (site?.doubt) Object.assign(fit, { offline: true }).notes.unshift(site.doubt);
      fit.notes.push(...(await crowding(fit, site)));
      if (question.speed === false || fit.label === 'fail') return;
      const { speed, notes } = await predictSpeed(store, {
        ...{ anatomy, settings: report.settings, target, isSplit: Boolean(fit.spilled_bytes) },
        machine: site?.machine ?? null,
        memory: site?.memory,
        mayProbe: host !== undefined && (await asker.mayProbe(host)),
      });
      fit.speed = speed;
      fit.notes.push(...notes);
    }
    turns.set(host, (turns.get(host) ?? Promise.resolve()).then(complete));
  }
  await Promise.all(turns.values());
  return report;
}
