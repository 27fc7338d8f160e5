import type { App, Services } from './shared.ts';

export function memberRoutes(_app: App, _services: Services): void {}
