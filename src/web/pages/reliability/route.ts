import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const reliabilityRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/reliability',
  staticData: { view: 'Reliability' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'ReliabilityPage'),
});
