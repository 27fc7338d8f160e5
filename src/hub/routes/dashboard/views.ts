import type { App, Services } from '../shared.ts';

export function viewRoutes(_app: App, _services: Services): void {}
