import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { rootRoute } from '../../shell/root.tsx';

const text = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);

/** `id` is one machine's id or name, and `q` searches the fleet. */
export const machineRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/machine',
  staticData: { tab: 'Machines' },
  validateSearch: ({ id, q }): { id?: string; q?: string } => ({ id: text(id), q: text(q) }),
  component: lazyRouteComponent(() => import('./page.tsx'), 'MachinePage'),
});
