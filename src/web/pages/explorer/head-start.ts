// Asks for a link's results while the chart's code is still on its way, so that the hub and the browser work at once.
import type { Catalog } from '../../../core/dashboard/curves.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { choose } from '../../dashboard/choice.ts';
import { dashboardQuery } from '../../dashboard/data.ts';
import type { View } from '../../dashboard/view.ts';
import { queryClient, SESSION } from '../../data/queries.ts';
import { runSpanOf } from './span.ts';

export async function headStart(view: View): Promise<void> {
  if (!(await queryClient.ensureQueryData(SESSION))) return;
  const [names, catalog] = await Promise.all([
    queryClient.fetchQuery(dashboardQuery<Names>('names')),
    queryClient.fetchQuery(dashboardQuery<Catalog>('catalog')),
  ]);
  const slice = choose(view, catalog, names)?.slice;
  if (!slice) return;
  const { kind, model, workload } = slice;
  await queryClient.prefetchQuery(dashboardQuery('curves', { kind, model, workload, ...runSpanOf(view).span }));
}
