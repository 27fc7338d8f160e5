// Apart from the entries, whose schemas the page must not load.

/** The categories of model that have a meaning. Any other is only a group in the picker. */
export const CATEGORIES = ['default', 'experimental', 'deprecated'] as const;
