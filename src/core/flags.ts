import type { Result } from './result.ts';

/** Whether a flag casts doubt on a result's figures, which random weights do not. */
export const isDoubt = (code: string): boolean => code !== 'synthetic_weights';

export const hasFlag = ({ flags }: Pick<Result, 'flags'>, wanted: string): boolean =>
  flags.some(({ code }) => code === wanted);
