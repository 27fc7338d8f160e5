export const creditLine = (credits: readonly string[]): string =>
  credits.length > 0 ? `Data: ${credits.join('; ')}.` : '';
