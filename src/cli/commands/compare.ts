import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { AnyRunWithResults } from '../../core/api.ts';
import { compareRuns } from '../../core/compare/compare.ts';
import { DEFAULT_THRESHOLD, type Report } from '../../core/compare/comparison.ts';
import { comparisonMarkdown } from '../../core/compare/markdown.ts';
import { PitwallError } from '../../core/errors.ts';
import { toNumber } from '../../core/numbers.ts';
import { aRun } from '../../core/run-nouns.ts';
import { isTimedResult } from '../../core/timed-work.ts';
import type { HubChoice } from '../../services/hub-client/find.ts';
import { hubBaseline, hubRun } from '../../services/hub-client/store.ts';
import { runToCompare } from '../../services/runs/read-runs.ts';
import { readRunFile } from '../../services/runs/run-file.ts';
import { baselineOf } from '../../store/baselines.ts';
import { EXIT_FAILED, EXIT_REGRESSION } from '../fail.ts';
import { againstLastGood, type Recording } from '../last-good.ts';
import { namedHub, storeOptions } from '../options/hub.ts';
import { print, printJson } from '../terminal.ts';
import { comparisonReport } from '../views/comparison.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Options extends HubChoice, Recording {
  threshold?: number;
  anyModel?: boolean;
  markdown?: boolean;
  json?: boolean;
}

const BASELINE = 'baseline';
const LAST_GOOD = 'last-good';

function toThreshold(value: string): number {
  const percent = toNumber(value.replace(/%\s*$/, ''));
  if (percent >= 0 && percent <= 1000) return percent;
  throw new PitwallError('usage', '--threshold must be a percentage from 0 to 1,000, such as 5 or 2.5%.');
}

function isFile(name: string): boolean {
  if (name.trim() === '') throw new PitwallError('usage', "A run's name is empty. Give its id or its JSON file.");
  if (!/^[\w-]+$/.test(name)) return true;
  // No file's name is this long, and asking about one is an error.
  return name.length < 256 && statSync(name, { throwIfNoEntry: false })?.isDirectory() === false;
}

/** A store is asked only for an id, so that two files need no data folder and no hub. */
async function read(name: string, choice: HubChoice): Promise<AnyRunWithResults> {
  return isFile(name) ? readRunFile(name) : stored(name, choice);
}

async function stored(id: string, choice: HubChoice): Promise<AnyRunWithResults> {
  const hub = await namedHub(choice);
  return hub ? hubRun(hub, id) : withStoreBriefly((store) => runToCompare(store, id));
}

async function baselineFor({ run, results }: AnyRunWithResults, choice: HubChoice): Promise<AnyRunWithResults> {
  const kind = run.spec?.kind ?? results.find(isTimedResult)?.kind ?? 'sweep';
  const hub = await namedHub(choice);
  const id = await (hub ? hubBaseline(hub, kind) : withStoreBriefly((store) => baselineOf(store, kind)));
  if (id !== null) return stored(id, choice);
  const remedy = "Pin one on its page, or give a run's id: `pitwall runs` lists them.";
  throw new PitwallError('not_found', `No baseline is pinned for ${aRun(kind)}. ${remedy}`);
}

async function readBoth(
  first: string,
  second: string,
  choice: HubChoice,
): Promise<[AnyRunWithResults, AnyRunWithResults]> {
  if (first !== BASELINE) {
    const a = await read(first, choice);
    return [a, await (second === BASELINE ? baselineFor(a, choice) : read(second, choice))];
  }
  if (second === BASELINE)
    throw new PitwallError('usage', 'Only one of the two runs can be `baseline`. Name the other.');
  const b = await read(second, choice);
  return [await baselineFor(b, choice), b];
}

function statusOf({ regression, verdict }: Report): number {
  if (regression) return EXIT_REGRESSION;
  return verdict === 'not_comparable' || verdict === 'incomplete' ? EXIT_FAILED : 0;
}

async function reportOn(first: string, second: string, options: Options): Promise<Report> {
  const { threshold = DEFAULT_THRESHOLD, anyModel, record, accept } = options;
  const isPinned = [first, second].includes(BASELINE);
  const usage = `Write \`pitwall compare ${LAST_GOOD} RUN\`, with the run's id or file.`;
  if (second === LAST_GOOD || (first === LAST_GOOD && isPinned)) {
    throw new PitwallError('usage', `\`${LAST_GOOD}\` comes first, before the run to judge. ${usage}`);
  }
  if (first === LAST_GOOD) {
    const terms = { threshold, anyModel, record, accept, isPinned: true };
    return againstLastGood(await read(second, options), await namedHub(options), terms);
  }
  if (record || accept) {
    throw new PitwallError('usage', `${accept ? '--accept' : '--record'} goes with \`${LAST_GOOD}\`. ${usage}`);
  }
  return compareRuns(...(await readBoth(first, second, options)), { threshold, anyModel, isPinned });
}

async function compare(first: string, second: string, options: Options): Promise<void> {
  const { markdown, json } = options;
  const comparison = await reportOn(first, second, options);
  // Set first, since a reader that has gone ends the process at the first write.
  process.exitCode = options.accept ? 0 : statusOf(comparison);
  await (json ? printJson(comparison) : print((markdown ? comparisonMarkdown : comparisonReport)(comparison)));
}

export function define(command: Command): void {
  command
    .argument(
      '<a>',
      `the run to judge against: its id, its JSON file, "${BASELINE}" for the pinned one, or "${LAST_GOOD}" for the last good run of B's plan`,
    )
    .argument('<b>', 'the run to judge')
    .option('--threshold <percent>', `the least change that counts (default: ${DEFAULT_THRESHOLD})`, toThreshold)
    .option('--any-model', 'compare results even where they name different models or checkpoints')
    .option('--record', `with ${LAST_GOOD}: record B as good if it is the first, the same or faster`)
    .option('--accept', `with ${LAST_GOOD}: record B as good and exit 0, whatever the verdict`)
    .addOption(new Option('--markdown', 'print Markdown, for a pull request').conflicts('json'))
    .addHelpText(
      'after',
      '\nExits 3 for a clear slowdown, fewer users served or new failures, and 1 when\nnothing is comparable or B leaves a point unanswered.',
    )
    .action(compare);
  storeOptions(command);
}
