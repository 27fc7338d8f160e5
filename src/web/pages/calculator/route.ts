import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { plainSearch } from '../../dashboard/view.ts';
import { rootRoute } from '../../shell/root.tsx';

export const calculatorRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/calculator',
  staticData: { view: 'Calculator' },
  validateSearch: plainSearch,
  component: lazyRouteComponent(() => import('./page.tsx'), 'CalculatorPage'),
});
