import type { App, Services } from './shared.ts';

export function settingsRoutes(_app: App, _services: Services): void {}
