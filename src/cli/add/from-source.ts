// `pitwall add --from SOURCE`
import { confirm } from '@clack/prompts';
import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import type { ImportReport } from '../../core/import-report.ts';
import { shellWord } from '../../core/shell-words.ts';
import { visible } from '../../core/text.ts';
import type { HubChoice, HubClient } from '../../services/hub-client/find.ts';
import { sourceOptions, withoutSecrets } from '../../services/import.ts';
import type { Doubt, Proposal } from '../../services/propose/draft.ts';
import { propose } from '../../services/propose/propose.ts';
import { type Survey, surveyOf } from '../../services/propose/survey.ts';
import { EXIT_FAILED } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { namedHub } from '../options/hub.ts';
import { changeRegistry, readRegistry } from '../registry-access.ts';
import { importWithProgress } from '../run-import.ts';
import { statusLine } from '../status-line.ts';
import { paint, print, printJson } from '../terminal.ts';
import { importReport } from '../views/import.ts';
import { doubtLines, proposalLines, unreadLines } from '../views/proposals.ts';
import { wrap } from '../wrap.ts';
import { canAsk } from './ask-entry.ts';
import { askAbout } from './ask-proposals.ts';

export interface AddFromOptions extends HubChoice {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  /** Imports the source afterwards, without asking. */
  import?: boolean;
  /** For a run that is given by its id. */
  repo?: string;
}

async function read(
  source: string,
  repo: string | undefined,
  hub: HubClient | null,
): Promise<Survey & { proposals: Proposal[]; doubts: Doubt[] }> {
  const registry = await readRegistry(hub);
  const [status, signal] = [statusLine(), interruption()];
  try {
    // With no store, so that a run which was imported already is read all the same.
    const options = sourceOptions(null, { repo, flags: {}, signal, onProgress: status.show });
    const survey = await surveyOf(source, registry, { ...options, registry: () => Promise.resolve(registry) });
    const draft = propose(survey.sightings, registry);
    return { ...survey, proposals: draft.proposals(), doubts: draft.doubts };
  } catch (error) {
    throw signal.aborted ? new PitwallError('cancelled', 'Stopped, and the registry is as it was.') : error;
  } finally {
    status.clear();
  }
}

function nothingNew({ rows, unread, sightings }: Survey): string {
  if (sightings.size === 0) return 'It holds no results, and no names of benchmark jobs.';
  return `The registry knows every name${unread.length > 0 ? ' that was read' : ''}, in ${plural(rows, 'row')}.`;
}

async function wantsImport(): Promise<boolean> {
  return (await confirm({ message: 'Import its results now?', output: process.stderr })) === true;
}

export async function addFrom(source: string, options: AddFromOptions = {}): Promise<void> {
  const { yes = false, dryRun = false, json = false, repo } = options;
  const isAsking = !yes && !dryRun && !json && canAsk();
  if (options.import && (dryRun || !(yes || isAsking))) {
    throw new PitwallError('usage', '--import writes to the store, so it needs --yes, and cannot go with --dry-run.');
  }
  const hub = await namedHub(options);
  const { proposals, doubts, ...survey } = await read(source, repo, hub);
  const { rows, unread } = survey;
  if (unread.length > 0) process.exitCode = EXIT_FAILED;
  const say = async (...lines: string[]): Promise<void> => (json ? undefined : print(lines));
  const kept = Object.entries({ repo, hub: options.hub, pin: options.pin }).flatMap(([flag, value]) =>
    value ? [`--${flag} ${shellWord(value)}`] : [],
  );
  const named = visible([shellWord(withoutSecrets(source)), ...kept].join(' '));
  // Never wrapped, so that it can be pasted.
  const offer = (lead: string, command: string): Promise<void> => say(lead, `  ${paint('cyan', command)}`);

  const count = proposals.length > 0 ? `${plural(proposals.length, 'proposal')}.` : nothingNew(survey);
  await say(...proposalLines(proposals), ...doubtLines(doubts), ...unreadLines(unread), paint('bold', count));

  const accepted = isAsking ? await askAbout(proposals) : yes && !dryRun ? proposals : [];
  const { resolved } = accepted.length > 0 ? await changeRegistry(hub, accepted) : { resolved: 0 };
  if (accepted.length > 0) {
    const effect = resolved > 0 ? ` That names ${plural(resolved, 'result')} already in the store.` : '';
    await say(wrap(`Accepted ${accepted.length}.${effect}`));
  } else if (proposals.length > 0 && !isAsking) {
    await offer('Nothing was written. To accept:', `pitwall add --from ${named} --yes`);
  }

  let report: ImportReport | undefined;
  const mayImport = !dryRun && (yes || isAsking);
  if (mayImport && (options.import || (isAsking && rows > 0 && (await wantsImport())))) {
    report = await importWithProgress({ sources: [source], flags: {}, repo, dryRun: false }, hub);
    await say('', ...importReport(report, hub !== null));
  } else if (mayImport && rows > 0) await offer('To import its results:', `pitwall import ${named}`);

  if (!json) return;
  const listed = proposals.map(({ kind, key, action, entry, evidence }) => {
    const taken = accepted.find((one) => one.kind === kind && one.key === key);
    return { kind, key, action, ...(taken?.entry ?? entry), evidence, accepted: taken !== undefined };
  });
  await printJson({ proposals: listed, rows, resolved, doubts, unread, import: report });
}
