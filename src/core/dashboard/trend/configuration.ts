import type { Point } from '../curves.ts';

/** The same for points of one series that have one layout and one load, in whichever run. */
export const configurationOf = ({ gpus, parallelism, concurrency, rate }: Point): string =>
  `${gpus} ${concurrency} ${rate} ${parallelism}`;
