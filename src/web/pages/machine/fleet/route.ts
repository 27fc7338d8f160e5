import { createRoute, redirect } from '@tanstack/react-router';
import { rootRoute } from '../../../shell/root.tsx';

/** The fleet and its machines share a tab, and so an address. */
export const fleetRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/fleet',
  beforeLoad: ({ location }): never => {
    throw redirect({ to: '/machine', hash: location.hash, replace: true });
  },
});
