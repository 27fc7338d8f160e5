import { freemem } from 'node:os';

/** Only Linux counts the cache that it would give up as free, so elsewhere the figure would alarm for nothing. */
export const freeMemory = (): number | null => (process.platform === 'linux' ? freemem() : null);
