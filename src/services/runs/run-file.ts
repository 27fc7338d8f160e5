// A run as `sweep --json` or `runs show --json` wrote it, such as a CI job's artifact.
import { z } from 'zod';
import type { AnyRunWithResults } from '../../core/api.ts';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { resultSchema } from '../../core/result.ts';
import { firstProblem, LATER_FIELDS, type Problem, readWrittenRun, timedProblem } from '../../core/written-run.ts';
import { textOf } from '../../measure/workload/dataset-text.ts';

/** Characters of a run and its results. The records that may follow them are never read. */
const LIMIT = 32 * 2 ** 20;
const REMEDY = 'Write it with `pitwall sweep --json` or `pitwall runs show ID --json`.';
const OTHERS = "For another tool's file, or several runs, `pitwall import` it and give a run's id.";

const fileSchema = z.object({ run: z.looseObject({}), results: z.array(resultSchema.extend(LATER_FIELDS)) });

const notStartedSchema = z.object({ run: z.null().optional(), error: z.object({ message: z.string() }) });

async function startOf(path: string): Promise<string> {
  let text = '';
  try {
    for await (const piece of textOf(path)) {
      text += piece;
      if (text.length > LIMIT) break;
    }
  } catch (error) {
    if (error instanceof PitwallError) throw error;
    const problem = systemCode(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new PitwallError('not_found', `Cannot read ${path}: ${problem}. Name a run's id or its JSON file.`);
  }
  return text;
}

/** The document up to its records. A match in a request's extra body is not JSON once closed, and is passed over. */
function withoutRecords(text: string): object | null {
  let tries = 0;
  for (const { index } of text.matchAll(/,\s*"requests"\s*:\s*\[/g)) {
    try {
      const head = JSON.parse(`${text.slice(0, index)}}`);
      return 'run' in head && 'results' in head ? head : null;
    } catch {
      if (++tries === 8) break;
    }
  }
  return null;
}

function parseWhole(path: string, text: string): unknown {
  if (text.length > LIMIT) {
    throw new PitwallError('usage', `${path} is not a run, or has more than 32 MiB of results. ${REMEDY}`);
  }
  if (text.trim() === '') throw new PitwallError('usage', `${path} is empty. ${REMEDY}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const remedy = `${REMEDY} Send only standard output to it.`;
    throw new PitwallError('usage', `${path} is not JSON (${messageOf(error)}). ${remedy}`);
  }
}

export async function readRunFile(path: string): Promise<AnyRunWithResults> {
  const text = await startOf(path);
  const whole = withoutRecords(text) ?? parseWhole(path, text);
  // `pitwall export` writes a list of runs.
  const document = Array.isArray(whole) && whole.length === 1 ? whole[0] : whole;
  const notStarted = notStartedSchema.safeParse(document).data;
  if (notStarted) {
    throw new PitwallError('not_found', `${path} holds no run, since its command failed: ${notStarted.error.message}`);
  }

  const refusal = ([field, problem]: Problem): PitwallError =>
    new PitwallError(
      'usage',
      `${path} is not a run that this Pitwall can read (${field}: ${problem}). ${REMEDY} ${OTHERS}`,
    );
  const { data, error } = fileSchema.safeParse(document);
  if (!data) throw refusal(firstProblem(error));
  const run = readWrittenRun(data.run);
  if (Array.isArray(run)) throw refusal(run);
  const stray = data.results.findIndex(({ lane }) => run.spec && run.spec.lanes[lane] === undefined);
  if (stray >= 0) throw refusal([`results.${stray}.lane`, 'the run has no such lane']);
  for (const [at, result] of data.results.entries()) {
    const problem = timedProblem(run, result);
    if (problem) throw refusal([`results.${at}.${problem[0]}`, problem[1]]);
  }
  return { run, results: data.results };
}
