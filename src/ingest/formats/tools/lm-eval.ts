// lm-evaluation-harness's results: `metric,filter` keys from 0.4 on, and bare metrics in 0.3.
import { isObject } from '../../../core/json.ts';
import { sum } from '../../../core/stats.ts';
import { oneLine } from '../../../core/text.ts';
import { timeOf } from '../../dates.ts';
import { type Json, type ParsedResult, parsedResult, RowError } from '../../format.ts';
import { booleanOf, countOf, known, nameOf, numberOf } from '../../values.ts';
import { at, objectOf, settings, stated, textOf } from './fields.ts';

const MARKS = ['n-shot', 'versions', 'configs', 'lm_eval_version'];
const NOT_METRICS = new Set(['alias', 'name', 'samples', 'sample_len', 'sample_count', '']);
const RESERVED = /^(score|score_se|n_eff)$/;
const FILTERED = new Map([
  ['exact_match,strict-match', 'em_strict'],
  ['exact_match,flexible-extract', 'em_flexible'],
]);
/** For files that do not say which way is better. */
const ACCURACY = /(^|_)acc(_|$)|^(exact_match|em|f1|mc[12]|pass(@|_at_)\d+)$/;
/** These run to 100 or below 0, so a value between 0 and 1 is no share. */
const OTHER_SCALE = /bleu|rouge|chrf|mcc/;
/** The harness's backends that are an engine, and not a way to reach one. */
const ENGINE = /^(vllm|sglang$)/i;

interface Measure {
  metric: string;
  name: string;
  value: number;
  error: number | null;
}

export const isLmEval = (row: Json): boolean => isObject(row.results) && MARKS.some((key) => key in row);

function tidy(metric: string, filter: string): string {
  const words = `${metric.replace('@', '_at_')} ${filter === 'none' ? '' : filter}`.match(/[a-z\d]+/g) ?? ['metric'];
  const name = FILTERED.get(`${metric},${filter}`) ?? words.join('_').slice(0, 100);
  return RESERVED.test(name) ? `task_${name}` : name;
}

function measuresOf(task: string, figures: Json): Measure[] {
  const values = new Map(Object.entries(figures).map(([key, value]) => [key.trim().toLowerCase(), value]));
  const number = (key: string): number | null => numberOf(values.get(key), oneLine(`${key} of ${task}`, 100));
  return [...values].flatMap(([key, raw]) => {
    const [metric = '', filter] = key.split(',');
    if (NOT_METRICS.has(metric) || metric.endsWith('_stderr') || typeof raw === 'object') return [];
    const value = number(key);
    const error = number(`${metric}_stderr${key.slice(metric.length)}`);
    return value === null ? [] : [{ metric, name: tidy(metric, filter ?? 'none'), value, error }];
  });
}

/** Strict exact match where there is one, as in InferenceX, and else the first metric that is a share of right answers. */
function scoreOf(measures: Measure[], higherIsBetter: Json): Measure | undefined {
  const shares = measures.filter(({ metric, value }) => {
    const isBetter = Object.hasOwn(higherIsBetter, metric)
      ? booleanOf(higherIsBetter[metric], 'higher_is_better')
      : null;
    return (isBetter ?? ACCURACY.test(metric)) && !OTHER_SCALE.test(metric) && value >= 0 && value <= 1;
  });
  return shares.find(({ name }) => name === 'em_strict') ?? shares[0];
}

/** A task's entry in one of the file's tables. */
function entryOf(row: Json, table: string, task: string): unknown {
  const entries = objectOf(row[table]);
  return Object.hasOwn(entries, task) ? entries[task] : undefined;
}

/** A group's questions are those of all the tasks under it. */
function questionsOf(row: Json, task: string): number | null {
  const members = new Set([task]);
  const counts: (number | null)[] = [];
  for (const member of members) {
    const own = countOf(at(entryOf(row, 'n-samples', member), 'effective'), 'n-samples');
    const under = entryOf(row, 'group_subtasks', member);
    if (own !== null || !Array.isArray(under) || under.length === 0) counts.push(own);
    else for (const name of under) members.add(textOf(name));
  }
  return counts.length === 0 || counts.includes(null) ? null : sum(counts as number[]);
}

/** `model_args` is an object or `key=value,…`, and may hold a key, so only named arguments are read. */
function argumentOf(config: Json, name: string): unknown {
  const { model_args: all } = config;
  return typeof all === 'string' ? new RegExp(`(?:^|,) *${name}=([^,]*)`).exec(all)?.[1] : at(all, name);
}

/** One for each task and group that has a figure. */
export function lmEvalResults(row: Json): ParsedResult[] {
  const config = objectOf(row.config);
  const started = timeOf(row.date, 'date');
  const model = row.model_name || argumentOf(config, 'pretrained') || argumentOf(config, 'model');
  const shared = settings({
    backend: config.model,
    // A quantised checkpoint has one too, so it is not the precision.
    dtype: config.model_dtype ?? argumentOf(config, 'dtype'),
    limit: config.limit,
    chat_template: 'chat_template' in row ? Boolean(row.chat_template) : null,
  });
  const results = Object.entries({ ...objectOf(row.groups), ...objectOf(row.results) }).flatMap(([task, figures]) => {
    const measures = measuresOf(task, objectOf(figures));
    if (measures.length === 0) return [];
    const score = scoreOf(measures, objectOf(entryOf(row, 'higher_is_better', task)));
    const each = measures.flatMap(({ name, value, error }) => [
      [name, value],
      [`${name}_se`, error],
    ]);
    const under = entryOf(row, 'group_subtasks', task);
    return parsedResult({
      kind: 'eval',
      method: 'lm-eval',
      date: started?.slice(0, 10),
      model_raw: nameOf(model, 'model_name'),
      framework_raw: ENGINE.exec(textOf(config.model))?.[0],
      setup: {
        task: nameOf(task, 'task'),
        ...settings({ n_shot: entryOf(row, 'n-shot', task) ?? config.num_fewshot }),
        ...shared,
      },
      details: stated({
        score_name: score?.name,
        subtasks: (Array.isArray(under) && under.length) || null,
        started_at: started,
        tool_version: nameOf(row.lm_eval_version, 'lm_eval_version'),
      }),
      metrics: known({
        score: score?.value,
        score_se: score?.error,
        n_eff: questionsOf(row, task),
        ...Object.fromEntries(each),
      }),
    });
  });
  if (results.length > 0) return results;
  throw new RowError('It is an lm-eval file in which no task has a figure. Run the tasks again.');
}
