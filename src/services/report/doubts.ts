// The flags that the results carry, and all that the report leaves out.
import type { AnyRunWithResults } from '../../core/api.ts';
import { NOT_TRIED } from '../../core/errors.ts';
import { formatCount, formatLoad, plural } from '../../core/format.ts';
import { groupBy } from '../../core/lists.ts';
import type { Flag, Result } from '../../core/result.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { isTimedResult, workOf } from '../../core/timed-work.ts';
import { type Chosen, NARROWED_BY, namesIn } from './chosen.ts';
import { type Content, html } from './html.ts';
import { namerOf } from './lanes.ts';
import { type Column, distinct, shortId, table } from './parts.ts';

const DRAWN_KINDS = ['race', 'sweep', 'eval', 'compute', 'image'];

interface Raised extends Flag {
  name: string;
  result: Result;
}

export function flagTable(chosen: Chosen): Content {
  const raised = chosen.runs.flatMap((run) => {
    const nameOf = namerOf(run, chosen.names);
    return run.results.flatMap((result) =>
      result.flags.map((flag): Raised => ({ ...flag, name: nameOf(result), result })),
    );
  });
  const meaning = (some: Raised[]): string => {
    const { message, name, result } = some.at(-1) as Raised;
    const isGeneral = some.every((one) => one.message === message);
    return `${isGeneral ? '' : `For one, ${name} at ${isTimedResult(result) ? workOf(result) : formatLoad(result)}: `}${oneLine(message, 600)}`;
  };
  const columns: Column<Raised[]>[] = [
    { title: 'Flag', isText: true, cell: ([first]): Content => html`<code>${first?.code}</code>` },
    { title: 'Results', cell: (some): string => formatCount(some.length) },
    { title: 'Of', isText: true, cell: (some): string => listSome(distinct(some.map(({ name }) => name)), 3) },
    { title: 'Why', isText: true, cell: meaning },
  ];
  return raised.length > 0 && table('Flags', columns, [...groupBy(raised, ({ code }) => code).values()]);
}

function failuresOf(whole: AnyRunWithResults, chosen: Chosen): string[] {
  const { run, results } = whole;
  const nameOf = namerOf(whole, chosen.names);
  const causeOf = (error: string | null): string => (error ? ` ${oneLine(error.replace(NOT_TRIED, ''), 300)}` : '');
  const lost = groupBy(
    results.filter(({ status }) => status !== 'ok'),
    ({ status, error }) => `${status}.${causeOf(error)}`,
  );
  const state = { ok: null, running: 'had not ended', failed: 'failed', cancelled: 'was cancelled' }[run.status];
  return [
    ...(results.length === 0 ? [`Run ${shortId(run.id)} has no matching results.`] : []),
    ...(state ? [`Run ${shortId(run.id)} ${state}, so it may lack points.`] : []),
    ...[...lost].map(([how, some]) => {
      const where = some.map(
        (result) => `${nameOf(result)}${result.kind === 'sweep' ? ` at ${formatLoad(result)}` : ''}`,
      );
      return `In run ${shortId(run.id)}, ${plural(some.length, 'result')} (${listSome(distinct(where), 3)}): ${how}`;
    }),
  ];
}

const ANY_OTHER = {
  model: 'of any model',
  hardware: 'on any hardware',
  precision: 'at any precision',
  seq: 'at any lengths',
};

/** What no section says of itself. */
export function omissionsOf(chosen: Chosen): string[] {
  const others = groupBy(
    chosen.results.filter(({ kind, status }) => status === 'ok' && !DRAWN_KINDS.includes(kind)),
    ({ kind }) => kind,
  );
  const unscored = chosen.results.filter(
    ({ kind, status, metrics }) => kind === 'eval' && status === 'ok' && !('score' in metrics),
  );
  return [
    ...NARROWED_BY.flatMap((field) => {
      const names = new Intl.ListFormat('en-GB').format(namesIn(chosen.order, field));
      return names ? [`Results ${ANY_OTHER[field]} but ${names}.`] : [];
    }),
    ...chosen.runs.flatMap((run) => failuresOf(run, chosen)),
    ...(unscored.length > 0 ? [`${plural(unscored.length, 'eval')} with no score.`] : []),
    ...[...others].map(
      ([kind, some]) => `${plural(some.length, 'result')} of the kind ${kind}, which a report does not draw.`,
    ),
  ];
}
