import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const dataRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/data',
  staticData: { view: 'Data' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'DataPage'),
});
