import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import type { FitReport } from '../../core/fit/report.ts';
import { toSeconds } from '../../core/numbers.ts';
import { choosePrices } from '../../core/registry/cost.ts';
import { TIERS } from '../../core/registry/tiers.ts';
import { oneLine } from '../../core/text.ts';
import { serveMcp } from '../../hub/mcp/server.ts';
import type { Workplace } from '../../hub/mcp/tool.ts';
import { homePath } from '../../machine/home.ts';
import { openStore } from '../../store/open.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { AskedPrices } from '../../store/views/copy.ts';
import { USUAL_SECONDS } from '../../store/views/limits.ts';
import { Views } from '../../store/views/views.ts';
import { askFitAnywhere } from '../ask-fit.ts';
import { interruption } from '../interrupt.ts';
import { note } from '../terminal.ts';

const MOST_SECONDS = 600;

const NOT_THE_HUB = "These are the results on this machine, and not those of the user's hub, which PITWALL_HUB names.";

const HELP = `
An assistant starts it, and speaks the Model Context Protocol to it. Most are told of it like this:
  { "mcpServers": { "pitwall": { "command": "pitwall", "args": ["mcp"] } } }`;

async function serve({ timeout = USUAL_SECONDS, prices, tier }: AskedPrices & { timeout?: number }): Promise<void> {
  if (!(timeout > 0 && timeout <= MOST_SECONDS)) {
    throw new PitwallError('usage', `--timeout must be a number of seconds, above 0 and at most ${MOST_SECONDS}.`);
  }
  const caveats = process.env.PITWALL_HUB ? [NOT_THE_HUB] : [];
  // `fit` would otherwise answer for the hub's machines, beside this machine's results.
  for (const name of ['PITWALL_HUB', 'PITWALL_TOKEN', 'PITWALL_PIN']) delete process.env[name];
  const store = await openStore(homePath());
  choosePrices(await loadRegistry(store), { prices, tier });
  const views = new Views(store, homePath(), { prices, tier });
  process.on('exit', () => views.discard());
  const workplace: Workplace = {
    ...{ store, views, caveats, prices: { prices, tier }, seconds: timeout },
    askFit: (question, query): Promise<FitReport> => askFitAnywhere(question, query, {}),
  };
  if (process.stdin.isTTY) note(`${HELP.trim()}\nCtrl-C ends it.`);
  const onProblem = (problem: string): void => note(`A message was passed over: ${oneLine(problem, 200)}`);
  await serveMcp(workplace, { input: process.stdin, output: process.stdout, signal: interruption(), onProblem });
  // Neither a copy that is half made nor a download for `fit` is worth waiting for.
  process.stdout.write('', () => process.exit());
}

export function define(command: Command): void {
  command
    .option('--timeout <seconds>', `longest that one SQL query may take (default: ${USUAL_SECONDS})`, toSeconds)
    .option('--prices <set>', 'the price set for costs, or own (default: own where given, else the newest that ships)')
    .option('--tier <tier>', `the set's tier: ${TIERS.join(', ')} (default: ${TIERS[0]})`)
    .addHelpText('after', HELP)
    .action(serve);
}
