// Parts of a page that its first chart does not wait for.
import { type ComponentType, type LazyExoticComponent, lazy } from 'react';

/** Long enough for a first chart to have been drawn. */
const SOON_MS = 5000;

/** Loaded when it is first drawn, and otherwise soon, so that it is there should the hub then go down. */
export function later<Props>(load: () => Promise<ComponentType<Props>>): LazyExoticComponent<ComponentType<Props>> {
  window.setTimeout(() => load().catch(() => null), SOON_MS);
  return lazy(async () => ({ default: await load() }));
}
