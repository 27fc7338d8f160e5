// A Pitwall hub serves results of any method as InferenceX's rows, and marks those that are not the harness's.
import { isObject } from '../../../core/json.ts';
import { oneLine } from '../../../core/text.ts';
import { type ParsedResult, RowError } from '../../format.ts';
import { nameOf } from '../../values.ts';

const MOST_FLAGS = 50;

/** Every row must give these, so the hub made them up from the number of GPUs. */
const STAND_INS = ['tp', 'ep', 'dp_attention', 'offloading'];

/** In place, so that the result joins no series of InferenceX's own. `mark` is the row's `pitwall`. */
export function restoreMeasurer(result: ParsedResult, mark: unknown): void {
  if (!isObject(mark)) throw new RowError('pitwall must be an object, with the method that measured the row.');
  result.method = nameOf(mark.method, "pitwall's method") ?? result.method;
  result.machine = nameOf(mark.machine, "pitwall's machine");
  const flags = Array.isArray(mark.flags) ? mark.flags.filter(isObject).slice(0, MOST_FLAGS) : [];
  result.flags = flags.flatMap(({ code, message }) =>
    typeof code === 'string' && typeof message === 'string'
      ? [{ code: oneLine(code, 60), message: oneLine(message) }]
      : [],
  );
  if (!result.disagg) for (const name of STAND_INS) delete result.setup[name];
}
