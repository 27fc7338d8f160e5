import type { App, Services } from './shared.ts';

export function controlRoutes(_app: App, _services: Services): void {}
