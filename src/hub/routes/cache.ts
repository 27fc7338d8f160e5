import type { App, Services } from './shared.ts';

export function cacheRoutes(_app: App, _services: Services): void {}
