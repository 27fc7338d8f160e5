// What sets results apart beyond their names and lengths, in words. A chart joins only those that agree in it.
import { canonical } from '../canonical.ts';
import { INFERENCEX, SWEEP_DEFAULTS } from '../defaults.ts';
import { groupBy } from '../lists.ts';
import type { Result } from '../result.ts';

/** Pitwall measured it, here or where it was exported from, by whichever method. */
export const isOwn = ({ source }: Result): boolean => source === null || source.format === 'pitwall';

/** What was asked of the engine, where that is not its method's usual. Results from before it was recorded count as usual. */
export function askedInWords({ method, setup, workload }: Result): string[] {
  const usual = method === 'inferencex' ? INFERENCEX : { api: 'chat', ...SWEEP_DEFAULTS };
  const { api = usual.api, temperature = usual.temperature, arrival, extra_body } = workload ?? {};
  const fields = Object.keys(extra_body ?? {}).sort();
  return [
    setup.depth && `depth ${setup.depth}`,
    workload?.dataset && 'dataset',
    workload?.shared_prefix && `shared prefix ${workload.shared_prefix}`,
    api !== usual.api && `${api} API`,
    arrival && `${arrival} arrivals`,
    temperature !== usual.temperature && `temperature ${temperature}`,
    fields.length > 0 && `with ${fields.join(', ')}`,
  ].filter((words) => typeof words === 'string');
}

/** A curve runs across these, but for the depth, which is said already. */
const POOLED = /^(?:depth|strategy|tp|pp|dp|ep|dp_attention)$/;

/** Each way in which one run's results may have been served differently, as words for each result. */
function waysOf(alike: readonly Result[]): ((result: Result) => string | null)[] {
  const [first] = alike as [Result];
  if (isOwn(first)) {
    // An address is not for every reader, and a plan's server has a new one each time.
    const laneOf = ({ label, engine }: Result): string | null => {
      const namesakes = alike.filter((other) => other.label === label);
      const lanes = namesakes.filter((other) => other.engine?.url === engine?.url).map(({ lane }) => lane);
      return lanes.length < namesakes.length ? `lane ${1 + Math.min(...lanes)}` : null;
    };
    return [({ label }): string | null => label, laneOf];
  }
  const names = first.method.startsWith('inferencex') ? [] : alike.flatMap(({ setup }) => Object.keys(setup));
  return [...new Set(names)]
    .filter((name) => !POOLED.test(name))
    .sort()
    .map(
      (name) =>
        ({ setup }): string | null =>
          setup[name] == null ? null : `${name} ${wordOf(setup[name])}`,
    );
}

export const wordOf = (value: unknown): string => (typeof value === 'string' ? value : canonical(value));

/**
 * Of one series' results, the words for those that one run measured under several set-ups: a plan's labelled entries,
 * two engines on one machine, or a tool's settings. A label that a whole run shares is a note, and parts nothing.
 */
export function setUpsOf(series: readonly Result[]): Map<Result, string[]> {
  const found = new Map<Result, string[]>();
  for (const alike of groupBy(series, ({ run_id }) => run_id).values()) {
    const telling = waysOf(alike).filter((way) => new Set(alike.map(way)).size > 1);
    for (const result of telling.length > 0 ? alike : []) {
      found.set(
        result,
        telling.flatMap((way) => way(result) ?? []),
      );
    }
  }
  return found;
}
