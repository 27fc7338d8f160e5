import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { rootRoute } from '../../shell/root.tsx';

export const modelsRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/models',
  staticData: { tab: 'Models' },
  component: lazyRouteComponent(() => import('./page.tsx'), 'ModelsPage'),
});
