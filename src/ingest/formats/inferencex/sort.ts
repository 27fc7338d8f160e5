// Sorts a row's fields into figures, configuration and the rest, in one pass.
import { isObject } from '../../../core/json.ts';
import { maskSecrets, maskText } from '../../../core/secrets.ts';
import { type Json, RowError } from '../../format.ts';
import { figureOf, tryNumber } from '../../values.ts';
import { FIELDS } from './fields.ts';
import { lowered } from './keys.ts';
import { flattened } from './nested.ts';

const MOST_UNKNOWN = 500;
const LONGEST_KEY = 100;
const LONGEST_TEXT = 500;
const LONGEST_DETAIL = 2 ** 14;

/** These may be all digits, and still measure nothing. */
const LABEL = /(^|_)(id|sha|hash|digest|fingerprint|version|seed|attempt|date|timestamp|at|url)$/;
/** Pitwall works these out when it reads a result. */
const DERIVED = /^(usd_per_mtok_.*|tok_s_per_mw|j_per_token)$/;

export interface Sorted {
  /** The fields that are read by name. */
  said: Json;
  metrics: Record<string, number>;
  power: Record<string, number> | null;
  setup: Json;
  details: Json;
  unknownMetrics: string[];
  strangers: number;
}

/** One that is too long to repeat in every result is left out. */
export function keepDetail(details: Json, name: string, value: unknown): void {
  if (JSON.stringify(value).length <= LONGEST_DETAIL) details[name] = value;
}

function keepSetup(into: Sorted, name: string, value: unknown): void {
  const number = tryNumber(value);
  if (typeof number === 'number' && !LABEL.test(name)) into.setup[name] = number;
  else if (typeof value === 'object') keepDetail(into.details, name, value);
  else if (typeof value !== 'string') into.setup[name] = value;
  else if (/^(true|false)$/i.test(value.trim())) into.setup[name] = /t/i.test(value);
  else if (value.trim() !== '') into.setup[name] = value.trim().slice(0, LONGEST_TEXT);
}

function masked(name: string, value: unknown): unknown {
  const json = JSON.stringify(maskSecrets({ [name]: value })[name]);
  return JSON.parse(json, (_, part) => (typeof part === 'string' ? maskText(part) : part));
}

function keepUnknown(into: Sorted, key: string, value: unknown, holdsFigures: boolean): void {
  if (++into.strangers > MOST_UNKNOWN) throw new RowError(`It has more than ${MOST_UNKNOWN} unknown fields.`);
  if (key.length > LONGEST_KEY) throw new RowError(`It has a field whose name is over ${LONGEST_KEY} characters.`);
  const name = key in Object.prototype || DERIVED.test(key) ? `source_${key}` : key;
  const number = tryNumber(value);
  // A figure that is NaN is absent, but `none` is a setting like any other.
  if (number === null && String(value).trim().toLowerCase() !== 'none') return;
  const safe = typeof number === 'number' ? value : masked(name, value);
  if (LABEL.test(key) || (typeof number === 'number' && !holdsFigures)) keepDetail(into.details, name, safe);
  else if (typeof number !== 'number') keepSetup(into, name, safe);
  else {
    into.metrics[name] = number;
    into.unknownMetrics.push(name);
  }
}

function sortInto(into: Sorted, fields: Json, holdsFigures: boolean): void {
  for (const key in fields) {
    const value = fields[key];
    if (value === null || value === undefined) continue;
    const field = FIELDS.get(key);
    if (field === undefined) keepUnknown(into, key, value, holdsFigures);
    else if (field.role === 'said') into.said[field.name] = value;
    else if (field.role === 'setup') keepSetup(into, field.name, value);
    else if (field.role === 'detail') keepDetail(into.details, field.name, value);
    else if (field.role !== 'ignored') {
      const figure = figureOf(value, key);
      if (figure === null || (figure === 0 && field.isZeroMissing)) continue;
      const scaled = figure * field.scale;
      if (scaled === Number.POSITIVE_INFINITY) throw new RowError(`${key} is ${figure}, which is too large.`);
      if (field.role === 'metric') into.metrics[field.name] = scaled;
      else into.power = Object.assign(into.power ?? {}, { [field.name]: scaled });
    }
  }
}

/** `row` has its keys in lower case. Where it has `metrics`, no unknown number outside them is taken for one. */
export function sorted(row: Json): Sorted {
  const into: Sorted = { said: {}, metrics: {}, power: null, setup: {}, details: {}, unknownMetrics: [], strangers: 0 };
  const { metrics } = row;
  if (isObject(metrics)) sortInto(into, lowered(metrics), true);
  else if (metrics !== undefined && metrics !== null) throw new RowError('metrics must be an object of figures.');
  if (row.request_metrics || row.server_metrics) sortInto(into, flattened(row), true);
  sortInto(into, row, !isObject(metrics));
  return into;
}
