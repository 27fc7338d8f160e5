import type { Command } from 'commander';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { toTokens } from '../../core/numbers.ts';
import { dayOf } from '../../ingest/dates.ts';
import { countOf, nameOf } from '../../ingest/values.ts';
import type { HubChoice } from '../../services/hub-client/find.ts';
import { namedHub, storeOptions } from '../options/hub.ts';
import { importWithProgress } from '../run-import.ts';
import { print, printJson } from '../terminal.ts';
import { importReport } from '../views/import.ts';

interface Options extends HubChoice {
  model?: string;
  hardware?: string;
  framework?: string;
  precision?: string;
  gpus?: number;
  isl?: number;
  osl?: number;
  date?: string;
  repo?: string;
  since?: string;
  workflow?: string;
  branch?: string;
  dryRun?: boolean;
  json?: boolean;
}

/** A flag is read as the same value in a file would be, but must be there. */
function flag<T>(name: string, read: (value: unknown, field: string) => T | null): (value: string) => T {
  return (value) => {
    try {
      const given = read(value, name);
      if (given !== null) return given;
    } catch (error) {
      throw new PitwallError('usage', messageOf(error));
    }
    throw new PitwallError('usage', `${name} needs a value. Give one, or leave it out.`);
  };
}

const tokensOf = (value: unknown, field: string): number | null => countOf(toTokens(String(value)) || value, field);

async function run(sources: string[], options: Options): Promise<void> {
  const { repo, since, workflow, branch, dryRun = false, json } = options;
  if (sources.length === 0 && repo === undefined) {
    throw new PitwallError(
      'usage',
      'Name what to import: a file, a folder, a run, or `inferencex`. See `pitwall import --help`.',
    );
  }
  const { model, hardware, framework, precision, gpus, isl, osl, date } = options;
  const flags = {
    model_raw: model,
    hardware_raw: hardware,
    framework_raw: framework,
    precision_raw: precision,
    gpus,
    isl,
    osl,
    date,
  };
  const hub = await namedHub(options);
  const report = await importWithProgress({ sources, flags, repo, since, workflow, branch, dryRun }, hub);
  await (json ? printJson(report) : print(importReport(report, hub !== null)));
}

export function define(command: Command): void {
  command
    .argument('[source...]', "files, folders, zips, a GitHub run's address or id, gs://BUCKET, a site, or `inferencex`")
    .option('--dry-run', 'report what would happen, and write nothing')
    .optionsGroup('Where neither a row nor the name of its file says:')
    .option('--model <name>', 'the model; from a site, the only one to fetch', flag('--model', nameOf))
    .option('--hardware <key>', 'the hardware', flag('--hardware', nameOf))
    .option('--gpus <n>', 'how many GPUs did the work', flag('--gpus', countOf))
    .option('--framework <name>', 'the engine', flag('--framework', nameOf))
    .option('--precision <name>', 'the precision', flag('--precision', nameOf))
    .option('--isl <n>', 'input tokens', flag('--isl', tokensOf))
    .option('--osl <n>', 'output tokens', flag('--osl', tokensOf))
    .option('--date <day>', 'the day of the run, as YYYY-MM-DD', flag('--date', dayOf))
    .optionsGroup('To catch up on a nightly benchmark:')
    .option('--repo <owner/name>', 'the GitHub repository', flag('--repo', nameOf))
    .option('--since <day>', 'only runs from this day on', flag('--since', dayOf))
    .option('--workflow <name>', "only this workflow's runs", flag('--workflow', nameOf))
    .option('--branch <name>', "only this branch's runs", flag('--branch', nameOf))
    .optionsGroup('Options:')
    .addHelpText('after', '\nImporting again adds nothing. Exits 1 when a file or a row was rejected.')
    .action(run);
  storeOptions(command);
}
