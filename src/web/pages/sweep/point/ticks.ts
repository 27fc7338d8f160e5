/** A time with all the digits that tell it from its neighbours on an axis. */
export function formatTick(ms: number, largest: number): string {
  const [value, unit] = largest >= 2000 && ms >= 100 ? [ms / 1000, 's'] : [ms, 'ms'];
  return `${value.toLocaleString('en-US', { maximumSignificantDigits: 7 })} ${unit}`;
}
