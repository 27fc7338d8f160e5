import type { App, Services } from './shared.ts';

export function modelRoutes(_app: App, _services: Services): void {}
