import type { RawResult, Result } from './result.ts';

const FIELDS = ['model', 'hardware', 'framework', 'precision'] as const;

/**
 * Gives a stored result the names that it is read by. This is the one place where that happens, on
 * every read. A name with no registry entry stands lower-cased and is listed in `unregistered`.
 */
export function resolveResult(raw: RawResult): Result {
  return {
    ...raw,
    model: raw.model_raw.toLowerCase(),
    hardware: raw.hardware_raw?.toLowerCase() ?? null,
    framework: raw.framework_raw?.toLowerCase() ?? null,
    precision: raw.precision_raw?.toLowerCase() ?? null,
    unregistered: FIELDS.filter((field) => raw[`${field}_raw`] !== null),
  };
}
