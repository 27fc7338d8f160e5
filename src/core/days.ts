export const DAY_MS = 86_400_000;

/** The UTC day of a time, as `2026-12-25`. */
export const dayAt = (ms: number): string => new Date(ms).toISOString().slice(0, 10);
