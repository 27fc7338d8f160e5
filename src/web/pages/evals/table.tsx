// The evals behind a chart, a row each.
import type { ReactNode } from 'react';
import type { CurveRun } from '../../../core/dashboard/curves.ts';
import { type Shown, scoreOf } from '../../../core/dashboard/evals/scores.ts';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { formatCount } from '../../../core/format.ts';
import type { Sheet } from '../../dashboard/export-menu.tsx';
import { type SortedColumn, sheetOf } from '../../dashboard/sorted-table.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { evalName, kindName } from './words.ts';

export interface Context {
  names: Names;
  kind: string;
  runs: ReadonlyMap<string, CurveRun>;
}

type Column = SortedColumn<Shown>;

function share(key: string, title: string, read: (one: Shown) => number | null | undefined): Column {
  const value = (one: Shown): number | null => (read(one) == null ? null : 100 * (read(one) as number));
  return { key, title, unit: '%', value, cell: (one): ReactNode => value(one)?.toFixed(2) };
}

const count = (key: 'concurrency' | 'questions', title: string): Column => ({
  ...{ key, title },
  value: (one) => one[key],
  cell: (one) => formatCount(one[key]),
});

export function evalColumns({ names, kind, runs }: Context): Column[] {
  const urlOf = ({ run_id }: Shown): string | null | undefined => runs.get(run_id)?.url;
  return [
    { key: 'series', title: 'Series', isText: true, value: (one) => evalName(one, 'series', names) },
    share('score', kindName(kind), (one) => scoreOf(one, kind)?.value),
    share('se', 'Standard error', (one) => scoreOf(one, kind)?.se),
    { key: 'parallelism', title: 'Parallelism', isText: true, value: (one) => one.parallelism },
    count('concurrency', 'Users'),
    count('questions', 'Questions'),
    { key: 'date', title: 'Date', isText: true, value: (one) => one.date },
    { key: 'status', title: 'Outcome', isText: true, value: (one) => (one.is_failed ? 'Failed' : 'Ran') },
    {
      ...{ key: 'run', title: 'Run', isText: true },
      value: (one) => urlOf(one) ?? one.run_id,
      cell: (one) => <OutsideLink url={urlOf(one)}>{one.run_id.slice(0, 12)}</OutsideLink>,
    },
  ];
}

export function evalSheet(evals: readonly Shown[], context: Context): Sheet {
  const about: Column[] = [
    { key: 'model', title: 'Model', value: ({ model }) => labelOf(context.names, 'model', model) },
    { key: 'task', title: 'Task', value: ({ task }) => task },
  ];
  const creditOf = ({ run_id }: Shown): string => context.runs.get(run_id)?.credits.join('; ') ?? '';
  return sheetOf(evals, [...about, ...evalColumns(context)], creditOf);
}
