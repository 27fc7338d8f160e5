import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const evalsRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/evals',
  staticData: { view: 'Evals' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'EvalsPage'),
});
