/** Whether a flag casts doubt on a result's figures, which random weights do not. */
export const isDoubt = (code: string): boolean => code !== 'synthetic_weights';
