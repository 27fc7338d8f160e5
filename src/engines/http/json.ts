// Engines' replies vary by version and vendor, so they are read a field at a time, and a field of
// the wrong type counts as absent. Schemas would cost too much on every streamed chunk.

export function field(value: unknown, key: string | number): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

export function textAt(value: unknown, key: string): string | null {
  const found = field(value, key);
  return typeof found === 'string' && found !== '' ? found : null;
}

export function numberAt(value: unknown, key: string): number | null {
  const found = field(value, key);
  return typeof found === 'number' && Number.isFinite(found) && found >= 0 ? found : null;
}

export function listAt(value: unknown, key: string): unknown[] | null {
  const found = field(value, key);
  return Array.isArray(found) ? found : null;
}
