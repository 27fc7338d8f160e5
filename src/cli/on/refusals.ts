// What cannot go with `--on`. A job through a hub is stored as it is sent, and names no file and no address.
import { existsSync } from 'node:fs';
import { PitwallError } from '../../core/errors.ts';
import { secretsIn } from '../../core/secrets.ts';
import { isRepoName } from '../../engines/huggingface/reference.ts';
import type { JobOptions } from '../options/job.ts';

type Options = JobOptions & { dataset?: string; plan?: string };

const RUN_THERE = 'Run the command on that machine, without --on.';
const OWN_ENGINES =
  "Each machine uses its own engines: choose one like --on mac@ollama, or add one with its agent's --engine.";
const OWN_KEY = "Give the key to that machine's agent, in OPENAI_API_KEY.";
const OWN_SENSORS = 'Each machine reads its sensors as its `pitwall agent` or `pitwall up` was told to: give it there.';

function checkWithout({ hub, pin, startDeadline }: Options): void {
  const flags = { '--hub': hub, '--pin': pin, '--start-deadline': startDeadline };
  const [flag] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
  if (flag) throw new PitwallError('usage', `${flag} goes with --on. Name machines with that, or leave it out.`);
}

function checkWith(options: Options): void {
  const { url, apiKey, header, ca, extraBody, tokenizer, dataset, plan, telemetry, telemetryInterval } = options;
  const isPath = tokenizer !== undefined && (!isRepoName(tokenizer.replace(/^hf:/i, '')) || existsSync(tokenizer));
  const refusals: [isGiven: boolean, what: string, remedy: string][] = [
    [url !== undefined, '--url', OWN_ENGINES],
    [apiKey !== undefined, '--api-key', OWN_KEY],
    [header !== undefined, '--header', `Its value would have to travel. ${RUN_THERE}`],
    [ca !== undefined, '--ca', 'Start the agent on that machine with NODE_EXTRA_CA_CERTS instead.'],
    [secretsIn(extraBody).length > 0, 'A key in --extra-body', OWN_KEY],
    [isPath, 'A tokenizer on disk', 'Name it as owner/repo.'],
    [dataset !== undefined, '--dataset', `No file is sent to other machines. ${RUN_THERE}`],
    [plan !== undefined, '--plan', `A plan starts its own servers. ${RUN_THERE}`],
    [telemetry === false, '--no-telemetry', OWN_SENSORS],
    [telemetryInterval !== undefined, '--telemetry-interval', OWN_SENSORS],
  ];
  const [, what, remedy] = refusals.find(([isGiven]) => isGiven) ?? [];
  if (what) throw new PitwallError('usage', `${what} cannot be used with --on. ${remedy}`);
}

export const checkOn = (options: Options): void => (options.on ? checkWith : checkWithout)(options);
