import type { App, Services } from '../shared.ts';

export function v1Routes(_app: App, _services: Services): void {}
