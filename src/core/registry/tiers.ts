// Apart from the entries, whose schemas the page must not load.

export const TIERS = ['hyperscaler', 'neocloud', 'rental'] as const;

export type Tier = (typeof TIERS)[number];
