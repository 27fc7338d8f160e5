import type { App, Services } from './shared.ts';

export function tokenRoutes(_app: App, _services: Services): void {}
