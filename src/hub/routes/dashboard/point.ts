import type { App, Services } from '../shared.ts';
import { publishedFitRoutes } from './published-fit.ts';

export function pointDetailRoutes(app: App, services: Services): void {
  publishedFitRoutes(app, services);
}
