// Turns results of kind `eval` into what their page draws.
import type { Result } from '../../result.ts';
import { modelOf, UNKNOWN } from '../names.ts';
import { parallelismOf } from '../parallelism.ts';
import type { Eval } from './schema.ts';

export const taskOf = ({ task }: Result['setup']): string => (typeof task === 'string' ? task.toLowerCase() : UNKNOWN);

/** A file holds other figures too, such as a perplexity, and a value under 1 does not make one an accuracy. */
const ACCURACY = /(^|_)acc(_|$)|^(exact_match|em|f1|mc[12]|pass_at_\d+)(_|$)/;

const scoreNameOf = ({ details }: Result): string =>
  typeof details.score_name === 'string' ? details.score_name : 'score';

function scoresOf(result: Result): Eval['scores'] {
  const { metrics } = result;
  const others = Object.keys(metrics).filter((name) => ACCURACY.test(name) && !name.endsWith('_se'));
  const fields = [...others.map((name) => [name, name]), [scoreNameOf(result), 'score']] as [string, string][];
  const scores = fields.flatMap(([kind, field]) => {
    const [value = Number.NaN, se = Number.NaN] = [metrics[field], metrics[`${field}_se`]];
    return value >= 0 && value <= 1 ? [[kind, { value, se: se >= 0 ? se : null }]] : [];
  });
  return Object.fromEntries(scores);
}

function variantOf({ setup: { n_shot, limit, chat_template, dtype } }: Result): string | null {
  const words = [
    n_shot != null && `${n_shot}-shot`,
    limit != null && `limit ${limit}`,
    chat_template === true && 'chat template',
    typeof dtype === 'string' && dtype !== 'auto' && dtype,
  ];
  return words.filter(Boolean).join(' · ') || null;
}

export function evalOf(result: Result): Eval {
  const { id, run_id, date, hardware, framework, concurrency } = result;
  const is_failed = result.status !== 'ok';
  const speculation = result.spec_method?.toLowerCase() ?? 'none';
  return {
    ...{ id, run_id, date, is_failed, hardware, framework, concurrency },
    model: modelOf(result),
    task: taskOf(result.setup),
    precision: result.precision ?? UNKNOWN,
    spec_method: speculation === 'none' ? null : speculation,
    disagg: result.disagg ?? false,
    variant: variantOf(result),
    parallelism: parallelismOf(result),
    questions: result.metrics.n_eff ?? null,
    score_name: result.metrics.score === undefined ? null : scoreNameOf(result),
    scores: is_failed ? {} : scoresOf(result),
  };
}
