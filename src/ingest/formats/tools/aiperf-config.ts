// What an AIPerf or genai-perf export says was asked for. Each tool has had two layouts, so a setting has several paths.
import { isObject } from '../../../core/json.ts';
import type { Json, ParsedResult } from '../../format.ts';
import { countOf, figureOf, nameOf, numberOf } from '../../values.ts';
import { at, datasetOf, objectsOf, settings, textOf } from './fields.ts';

type Asked = Pick<ParsedResult, 'model_raw' | 'isl' | 'osl' | 'concurrency' | 'rate' | 'setup'>;

/** Several models in one run share its figures, which are then no one model's. */
function modelOf(config: Json): string | null {
  const models = [at(config, 'models.items', 'models', 'endpoint.model_names', 'model_names', 'model') ?? []].flat();
  return nameOf(models.map((model) => nameOf(isObject(model) ? model.name : model, 'model')).join(' + '), 'model');
}

/** A length is a number or a distribution. genai-perf writes 0 or −1 for one that was not set. */
function lengthOf(value: unknown, field: string): number | null {
  const length = numberOf(isObject(value) ? at(value, 'mean', 'value') : value, field);
  return length !== null && length > 0 ? countOf(Math.round(length), field) : null;
}

/** The name of the prompts where they were not made up to a length. */
function datasetNamed(config: Json): string | null {
  const type = at(config, 'datasets.0.type');
  if (type !== undefined) {
    return /^synthetic$/i.test(textOf(type))
      ? null
      : datasetOf(at(config, 'datasets.0.dataset', 'datasets.0.path') ?? type);
  }
  const source = at(config, 'prompt_source');
  if (source !== undefined) return /^synthetic$/i.test(textOf(source)) ? null : datasetOf(source);
  return datasetOf(at(config, 'input.public_dataset', 'input.file'));
}

export const isWarmUp = (phase: Json): boolean => phase.exclude_from_results === true || phase.kind === 'warmup';

/**
 * The one phase that an export covers, if it is not the whole run's. It holds the whole configuration all the same,
 * so it is known by its folder or, once moved, by having only as many requests as a warm-up.
 */
export function phaseOf(row: Json, path: readonly string[]): Json | undefined {
  const phases = objectsOf(at(row, 'input_config.phases'));
  const inFolder = phases.find(({ name }) => path.at(-3) === 'phases' && name === path.at(-2));
  if (inFolder || 'warmup_metrics' in row) return inFolder;
  const alike = phases.filter(({ requests }) => requests && requests === at(row, 'request_count.avg'));
  return alike.every(isWarmUp) ? alike[0] : undefined;
}

export function askedOf(config: Json, own: Json | undefined): Asked {
  const phases = own ? [own] : objectsOf(config.phases).filter((phase) => !isWarmUp(phase));
  // The figures of several phases are pooled, and belong to no one load.
  const load = phases.length > 1 ? {} : (phases[0] ?? at(config, 'loadgen', 'perf_analyzer.stimulus') ?? config);
  const dataset = datasetNamed(config);
  const isMixed = at(config, 'datasets.0.prompts.sequence_distribution', 'input.prompt.sequence_distribution');
  const isTrace = at(load, 'type') === 'fixed_schedule' || at(config, 'input.fixed_schedule') === true;
  const input = at(config, 'datasets.0.prompts.isl', 'input.prompt.input_tokens', 'input.synthetic_tokens');
  const output = at(
    config,
    'datasets.0.prompts.osl',
    'datasets.0.osl',
    'input.prompt.output_tokens',
    'input.output_tokens',
  );
  const rate = figureOf(at(load, 'rate', 'request_rate'), 'request_rate') || null;
  return {
    model_raw: modelOf(config),
    isl: dataset || isMixed ? null : lengthOf(input ?? config.synthetic_input_tokens_mean, 'input length'),
    osl: isMixed || isTrace ? null : lengthOf(output ?? config.output_tokens_mean, 'output length'),
    concurrency: countOf(at(load, 'concurrency'), 'concurrency') || null,
    rate,
    setup: settings({
      protocol: at(config, 'endpoint.type', 'endpoint_type'),
      streaming: at(config, 'endpoint.streaming', 'streaming'),
      dataset: dataset ?? (Object.keys(config).length > 0 ? 'synthetic' : null),
      scenario: isTrace ? 'trace' : null,
      arrival: rate && at(load, 'type', 'arrival_pattern', 'request_rate_mode'),
      phases: phases.length > 1 ? phases.length : null,
      isl_deviation: at(input, 'stddev') ?? config.synthetic_input_tokens_stddev,
      osl_deviation: at(output, 'stddev') ?? config.output_tokens_stddev,
      shared_prefix: at(config, 'datasets.0.prefix_prompts.length', 'input.prompt.prefix_prompt.length'),
      turns: at(config, 'datasets.0.turns.mean', 'input.conversation.turn.mean'),
    }),
  };
}
