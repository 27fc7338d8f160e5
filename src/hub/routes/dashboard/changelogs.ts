import type { App, Services } from '../shared.ts';

export function changelogRoutes(_app: App, _services: Services): void {}
