// Apart from the registry, so that the page can use it without loading zod.

/** Names match whatever their letter case and spacing. */
export const fold = (name: string): string => name.trim().replace(/\s+/g, ' ').toLowerCase();
