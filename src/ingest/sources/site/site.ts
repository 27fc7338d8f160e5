// All that a live InferenceX site has.
import { isObject } from '../../../core/json.ts';
import { oneLine } from '../../../core/text.ts';
import { shippedRegistry } from '../../../store/registry.ts';
import type { Json } from '../../format.ts';
import type { Found } from '../../input.ts';
import { failed, failure, skipped } from '../member.ts';
import { endsSource, Refusal } from '../net/faults.ts';
import { readChangelogs } from './changelogs.ts';
import { dayOfRow, historyOf, isModel, type ModelPlan, planOf } from './plan.ts';
import { type Answer, fetchRoute, LACKING, nameOf, readRoute, type Site } from './routes.ts';

type Keeps = ((row: Json) => boolean) | undefined;
type Result = 'read' | 'failed' | Exclude<Answer, object>;

async function* take(site: Site, route: string, keeps: Keeps): AsyncGenerator<Found, Result> {
  try {
    const answer = await fetchRoute(site, route);
    if (typeof answer === 'string') return answer;
    yield* readRoute(site, route, answer, keeps);
    return 'read';
  } catch (error) {
    if (endsSource(error)) throw error;
    yield failure(nameOf(site, route), error);
    return 'failed';
  }
}

async function* takeOrSkip(site: Site, route: string, keeps: Keeps): AsyncGenerator<Found> {
  const result = yield* take(site, route, keeps);
  if (result === 'lacking' || result === 'refused') yield skipped(nameOf(site, route), LACKING);
}

function notFetched({ keys: [key = ''] }: ModelPlan): string {
  const add = `pitwall add model ${/^\w[\w.+-]*$/.test(key) ? key : 'KEY'} --display-name "NAME"`;
  const cause = 'the site takes only the name that its pages show for a model';
  return `The results of ${oneLine(key, 64)} were not fetched: ${cause}. Give that with --model "NAME", or register it: ${add}`;
}

/** Whether the site knows the model. Its latest rows come first, since a history leaves out some of their fields. */
async function* readModel(site: Site, model: ModelPlan, keeps: Keeps): AsyncGenerator<Found, boolean> {
  const queries = model.names.map((name) => `model=${encodeURIComponent(name)}`);
  const isUnlisted = model.histories.size === 0;
  let rows = 0;
  // The latest rows may show a key or lengths that the site's list does not.
  const learns = (row: Json): boolean => {
    rows++;
    if (isUnlisted) model.keys.add(String(row.model));
    const isKept = keeps?.(row) ?? true;
    if (isKept) model.histories.add(historyOf(row));
    return isKept;
  };
  let [query, result] = ['', 'refused' as Result];
  for (query of queries) {
    result = yield* take(site, `benchmarks?${query}`, learns);
    if (result !== 'refused') break;
  }
  const name = nameOf(site, `benchmarks?${queries[0]}`);
  if (result === 'refused' || (result === 'lacking' && isUnlisted)) {
    if (model.isExpected) yield failed(name, notFetched(model));
    return false;
  }
  if (result === 'lacking') yield skipped(name, LACKING);
  for (const history of [...model.histories]) {
    const route = `benchmarks/history?${query}&${history}`;
    yield* takeOrSkip(site, route, (row) => {
      rows++;
      return keeps?.(row) ?? true;
    });
  }
  // The site lists results of it, and answered with none.
  if (rows === 0 && !isUnlisted && result !== 'failed') yield failed(name, notFetched(model));
  return true;
}

async function availabilityOf(site: Site): Promise<Json[] | null | 'closed'> {
  try {
    const { value } = await site.remote.json(site.ask('availability'));
    return Array.isArray(value) ? value.filter(isObject) : null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.status === 401 || error.status === 403 ? 'closed' : null;
  }
}

/** Whether there was a site at all. Nothing is yielded where there was none. */
export async function* readSite(site: Site): AsyncGenerator<Found, boolean> {
  const { options } = site.remote;
  const { model: wanted, since } = options;
  const available = await availabilityOf(site);
  if (available === 'closed') return false;
  const registry = (await options.registry?.()) ?? shippedRegistry();
  const { models, days } = planOf(available, registry, options);
  const isWanted = (key: string): boolean =>
    wanted === undefined || isModel(key, wanted, registry) || models.some(({ keys }) => keys.has(key));
  const keeps =
    (since ?? wanted) === undefined
      ? undefined
      : (row: Json): boolean => (dayOfRow(row) ?? '9') >= (since ?? '') && isWanted(String(row.model));
  let isSite = available !== null;
  for (const model of models) {
    const isKnown = yield* readModel(site, model, keeps);
    isSite ||= isKnown;
  }
  if (!isSite) return false;
  if (available === null) {
    yield skipped(nameOf(site, 'availability'), `${LACKING} Only registered models were asked for, and no changelogs.`);
  }
  yield* takeOrSkip(site, 'evaluations', keeps);
  if (wanted === undefined) yield* takeOrSkip(site, 'reliability', keeps);
  else yield skipped(nameOf(site, 'reliability'), 'It is not about one model. Leave out --model to have it.');
  yield* readChangelogs(site, days);
  return true;
}
