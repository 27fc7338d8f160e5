// `pitwall db prune`.
import type { Command } from 'commander';
import { prune } from '../services/retention/prune.ts';
import { EXIT_FAILED } from './fail.ts';
import { interruption } from './interrupt.ts';
import { toDays } from './options/retention.ts';
import { print, printJson } from './terminal.ts';
import { pruningLine } from './views/pruning.ts';
import { withStoreOrScratch } from './with-store.ts';

interface Options {
  olderThan: number;
  dryRun?: boolean;
  json?: boolean;
}

async function run({ olderThan: days, dryRun, json }: Options): Promise<void> {
  const signal = interruption();
  const report = await withStoreOrScratch((store) => prune(store, { days, dryRun, signal }), dryRun);
  if (report.stopped) process.exitCode = EXIT_FAILED;
  await (json ? printJson(report) : print([pruningLine(report)]));
}

export function definePrune(db: Command): void {
  db.command('prune')
    .description("remove old runs' request records and telemetry; their results stay")
    .requiredOption('--older-than <age>', 'of runs that ended longer ago than this, such as 90d', toDays)
    .option('--dry-run', 'only say what would be removed')
    .action((_: Options, command: Command) => run(command.optsWithGlobals()));
}
