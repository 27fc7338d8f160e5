import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const powerRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/power',
  staticData: { view: 'Power' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'PowerPage'),
});
