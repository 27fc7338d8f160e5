import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { rootRoute } from '../../shell/root.tsx';

export const fleetRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/fleet',
  staticData: { tab: 'Fleet' },
  component: lazyRouteComponent(() => import('./page.tsx'), 'FleetPage'),
});
