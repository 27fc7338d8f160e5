// How the fields of a sweep bear on one another.
import { BUILTIN, INFERENCEX, LIMITS, SEARCH_RANGE } from './defaults.ts';
import { messageOf } from './errors.ts';
import { parseSlo } from './slo.ts';

type Written = Record<string, unknown>;

const hasItems = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

function searchRange({ lanes }: Written): number[] {
  const isBuiltin = Array.isArray(lanes) && lanes.some((lane) => lane?.engine === BUILTIN);
  return [SEARCH_RANGE.from, isBuiltin ? SEARCH_RANGE.builtinTo : SEARCH_RANGE.to];
}

/** Fills in the defaults that follow from other fields, which a schema cannot tell from what was written. */
export function impliedBy(input: unknown): unknown {
  const spec = input as Written | null;
  if (spec?.kind !== 'sweep') return input;
  const implied: Written = {
    ...(spec.method === 'inferencex' && { api: INFERENCEX.api, temperature: INFERENCEX.temperature, ramp_s: 0 }),
    ...(spec.find_max === true && { concurrency: searchRange(spec) }),
    ...(hasItems(spec.rate) && { concurrency: [] }),
    ...(Boolean(spec.dataset) && { isl: null, osl: null }),
  };
  return { ...implied, ...Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== undefined)) };
}

/** Spelled out, since the spec's own type is derived from a schema that uses these rules. */
interface Sweep {
  method: string;
  isl: number | null;
  osl: number | null;
  dataset: object | null;
  shared_prefix: number;
  concurrency: number[];
  rate: number[];
  requests: number | null;
  duration_s: number | null;
  ramp_s: number | null;
  temperature: number;
  slo: string | null;
  find_max: boolean;
}

type Problem = [field: string, message: string];
type Rule = [broken: boolean, ...Problem];

/** Enough for a prompt to be unlike every other after its shared opening. */
const OWN_TOKENS = 8;

function workloadRules({ isl, osl, dataset, shared_prefix }: Sweep): Rule[] {
  return [
    [dataset !== null && isl !== null, 'isl', 'cannot be used with a dataset, whose prompts have their own lengths'],
    [dataset === null && isl === null, 'isl', 'is needed without a dataset'],
    [dataset === null && osl === null, 'osl', 'is needed without a dataset'],
    [
      isl !== null && shared_prefix > 0 && shared_prefix > isl - OWN_TOKENS,
      'shared_prefix',
      `is part of the input length, and must leave at least ${OWN_TOKENS} of its ${isl} tokens`,
    ],
  ];
}

function loadRules({ concurrency, rate, requests, ramp_s, duration_s, slo, find_max }: Sweep): Rule[] {
  const atRate = rate.length > 0;
  return [
    [!atRate && concurrency.length === 0, 'concurrency', 'must have a value'],
    [atRate && concurrency.length > 1, 'concurrency', 'takes one value beside a rate: the most requests in flight'],
    [atRate && Boolean(ramp_s), 'ramp_s', 'starts streams, and a rate has none: leave one out'],
    [(ramp_s ?? 0) >= (duration_s ?? Infinity), 'ramp_s', 'must be shorter than the duration'],
    [
      requests === null && Math.max(0, ...rate) * (duration_s ?? 0) > LIMITS.requests,
      'duration_s',
      `at that rate is over ${LIMITS.requests.toLocaleString('en-US')} requests, the most in a point: shorten it`,
    ],
    [find_max && slo === null, 'find_max', 'needs an SLO to meet, such as p99_ttft_ms<=500'],
    [find_max && atRate, 'find_max', 'searches for a number of users, so it cannot be used with a rate'],
    [find_max && concurrency.length > 2, 'concurrency', 'bounds a search: give its highest value, or both ends'],
  ];
}

function recipeRules(spec: Sweep): Rule[] {
  if (spec.method !== 'inferencex') return [];
  const departures = {
    rate: spec.rate.length > 0,
    dataset: spec.dataset !== null,
    shared_prefix: spec.shared_prefix > 0,
    duration_s: spec.duration_s !== null,
    ramp_s: Boolean(spec.ramp_s),
    temperature: spec.temperature !== 0,
  };
  const message = "is no part of InferenceX's recipe, so the result would not compare with its own: leave one out";
  return Object.entries(departures).map(([field, departs]) => [departs, field, message]);
}

function sloProblems({ slo }: Sweep): Problem[] {
  try {
    if (slo !== null) parseSlo(slo);
    return [];
  } catch (error) {
    return [['slo', messageOf(error)]];
  }
}

/** Each message continues a sentence that starts with its field's name. */
export function sweepProblems(spec: Sweep): Problem[] {
  const broken = [...workloadRules(spec), ...loadRules(spec), ...recipeRules(spec)].filter(([isBroken]) => isBroken);
  return [...broken.map(([, ...problem]) => problem), ...sloProblems(spec)];
}
