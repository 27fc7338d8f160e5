import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const trendsRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/trends',
  staticData: { view: 'Trends' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'TrendsPage'),
});
