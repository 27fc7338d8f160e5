// A figure that the user types, or that a link holds.

export interface Limits {
  min: number;
  max: number;
  /** Such as `US dollars an hour`. */
  unit: string;
  example: string;
  isWhole?: boolean;
}

/** Neither is there for an empty field. */
export interface Amount {
  value?: number;
  problem?: string;
}

/** Commas only between thousands, since 2,5 may be meant as 2.5. */
const NUMBER = /^-?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)$/;

/** Without the tail that binary leaves on 0.07 × 100, and never with an exponent. */
export const plainNumber = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 12 });

function isWithin(value: number, { min, max, isWhole }: Limits): boolean {
  return value >= min && value <= max && (!isWhole || Number.isInteger(value));
}

export function readAmount(text: string, limits: Limits): Amount {
  const { min, max, unit, example, isWhole } = limits;
  const bare = text.trim().replace(unit === 'percent' ? /\s?%$/ : unit.includes('dollars') ? /^\$\s?/ : /^/, '');
  if (text.trim() === '') return {};
  if (!NUMBER.test(bare)) return { problem: `Enter a number, such as ${example}.` };
  const value = Number(bare.replaceAll(',', ''));
  if (isWithin(value, limits)) return { value };
  if (isWhole && !Number.isInteger(value)) return { problem: `Enter a whole number, such as ${example}.` };
  return { problem: `Enter ${plainNumber(min)} to ${plainNumber(max)} ${unit}, such as ${example}.` };
}

/** Undefined for what is missing, mangled or out of range. */
export function amountIn(text: string | undefined, limits: Limits): number | undefined {
  return text?.trim() && isWithin(Number(text), limits) ? Number(text) : undefined;
}
