// Whether an address is one of InferenceX's. Every page loads this, and only such an address loads the rest.
import type { View } from '../dashboard/view.ts';

export interface Address {
  pathname: string;
  search: View;
  /** Without its `#`. */
  hash: string;
}

/** Their pages, and ours for each. */
const PAGES = {
  inference: '/explorer',
  historical: '/trends',
  calculator: '/calculator',
  evaluation: '/evals',
  reliability: '/reliability',
  'gpu-specs': '/gpus',
  'gpu-metrics': '/power',
  submissions: '/data',
} as const;

export type Destination = (typeof PAGES)[keyof typeof PAGES];

export const isTheirName = (name: string): boolean => /^(?:(?:[gier]|gm)_|preset$)/.test(name);

/** Undefined for an address that is ours as it stands. */
export function destinationOf({ pathname, search, hash }: Address): Destination | undefined {
  const hasTheirNames = Object.keys(search).some(isTheirName);
  // Their older links are all to `/`, with the page after a `#`.
  const page = pathname.replaceAll('/', '') || hash || (hasTheirNames ? 'inference' : '');
  const [, ours] = Object.entries(PAGES).find(([name, path]) => name === page || path === pathname) ?? [];
  return ours === pathname && !hasTheirNames ? undefined : ours;
}
