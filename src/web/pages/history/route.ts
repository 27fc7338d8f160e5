import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { rootRoute } from '../../shell/root.tsx';
import { FILTERS, type RunKindFilter } from './filters.ts';

export const historyRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/history',
  staticData: { tab: 'History' },
  validateSearch: ({ kind, cursor }): { kind?: RunKindFilter; cursor?: string } => ({
    kind: FILTERS.find((filter) => filter.kind === kind)?.kind,
    cursor: typeof cursor === 'string' && cursor !== '' ? cursor : undefined,
  }),
  component: lazyRouteComponent(() => import('./page.tsx'), 'HistoryPage'),
});
