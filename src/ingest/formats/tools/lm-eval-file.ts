// An lm-eval file, alone or in the artifact of one of InferenceX's jobs.
import { messageOf, PitwallError } from '../../../core/errors.ts';
import { isObject } from '../../../core/json.ts';
import { decoded } from '../../../machine/decode.ts';
import type { Item, Json, JsonFormat, ParsedResult, RowReader } from '../../format.ts';
import type { Input } from '../../input.ts';
import { jsonRows } from '../../text/json-rows.ts';
import { evalConfigOf } from '../inferencex/evals.ts';
import { isLmEval, lmEvalResults } from './lm-eval.ts';

const META = 'meta_env.json';

async function metaOf(input: Input): Promise<Json | null> {
  const file = input.sibling(META);
  if (!file) return null;
  const broken = (why: string): PitwallError =>
    new PitwallError('bad_file', `The ${META} beside it, which says what was evaluated, cannot be read. ${why}`);
  const rows: unknown[] = [];
  try {
    for await (const some of jsonRows(decoded(file.open()))) if (rows.push(...some.slice(0, 2)) > 1) break;
  } catch (error) {
    throw broken(messageOf(error));
  }
  const [meta] = rows;
  if (rows.length !== 1 || !isObject(meta)) throw broken('It must hold one object.');
  return meta;
}

/** The row that InferenceX's aggregate makes of it, so that the two are one result. */
function ofJob(result: ParsedResult, { eval_concs, ...meta }: Json, file: string): ParsedResult {
  // A job that evaluates at several concurrencies names each file for its own.
  const batched = Array.isArray(eval_concs) && { conc: /_conc(\d+)(_\d+)?\.json$/i.exec(file)?.[1] };
  const config = evalConfigOf({ ...meta, ...batched, model: result.model_raw ?? meta.model });
  return {
    ...result,
    ...config,
    // The aggregate's row has no date but its run's.
    date: null,
    setup: { ...config.setup, ...result.setup },
    details: { ...config.details, ...result.details },
  };
}

export const lmEval: JsonFormat = {
  name: 'lm-eval',
  detect: isLmEval,
  async reader(input: Input): Promise<RowReader> {
    const meta = await metaOf(input);
    return (row: Json, number: number): Item[] =>
      lmEvalResults(row).map((result) => ({
        type: 'result',
        row: number,
        result: meta ? ofJob(result, meta, input.path.at(-1) ?? '') : result,
      }));
  },
};
