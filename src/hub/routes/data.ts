import type { App, Services } from './shared.ts';

export function dataRoutes(_app: App, _services: Services): void {}
