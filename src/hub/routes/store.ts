import type { App, Services } from './shared.ts';

export function storeRoutes(_app: App, _services: Services): void {}
