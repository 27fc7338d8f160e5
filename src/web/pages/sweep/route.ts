import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { runSearch } from '../../run/link.ts';
import { rootRoute } from '../../shell/root.tsx';

export const sweepRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/sweep',
  staticData: { tab: 'Sweep' },
  validateSearch: runSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'SweepPage'),
});
