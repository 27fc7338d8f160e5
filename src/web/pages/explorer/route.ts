import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const explorerRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/explorer',
  staticData: { tab: 'Charts', view: 'Explorer' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'ExplorerPage'),
});
