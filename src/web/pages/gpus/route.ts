import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const gpusRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/gpus',
  staticData: { view: 'GPUs' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'GpusPage'),
});
