import type { App, Services } from './shared.ts';

export function preflightRoutes(_app: App, _services: Services): void {}
