import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';
import { headStart } from './head-start.ts';

export const explorerRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/explorer',
  staticData: { tab: 'Charts', view: 'Explorer' },
  validateSearch: plainSearch,
  beforeLoad({ cause, search }): void {
    // The page asks for the same, and reports what fails.
    if (cause === 'enter') headStart(search).catch(() => null);
  },
  component: lazyRouteComponent(() => import('./page.tsx'), 'ExplorerPage'),
});
