import type { App, Services } from './shared.ts';

export function enrolRoutes(_app: App, _services: Services): void {}
