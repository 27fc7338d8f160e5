import type { App, Services } from '../shared.ts';

export function pointDetailRoutes(_app: App, _services: Services): void {}
