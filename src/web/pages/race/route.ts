import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { runSearch } from '../../run/link.ts';
import { rootRoute } from '../../shell/root.tsx';

export const raceRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/race',
  staticData: { tab: 'Race' },
  validateSearch: runSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'RacePage'),
});
