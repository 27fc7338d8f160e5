// The Data page's pure parts, held against the schemas and the shipped registry, which the page cannot import.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { withEntry } from '../src/core/registry/edit.ts';
import { ENTRY_SCHEMAS, KINDS } from '../src/core/registry/entries.ts';
import { shippedRegistry } from '../src/store/registry.ts';
import { draftOf, entryOfDraft } from '../src/web/pages/data/registry/draft.ts';
import { fieldsOf } from '../src/web/pages/data/registry/fields.ts';
import { countsOver, periodOf, periodsOf, totalOf } from '../src/web/pages/data/volume/tally.ts';

function pathsOf(schema: z.ZodObject, before = ''): string[] {
  return Object.entries(schema.shape).flatMap(([name, field]) => {
    const inner = field instanceof z.ZodOptional ? field.unwrap() : field;
    return inner instanceof z.ZodObject ? pathsOf(inner, `${name}.`) : [before + name];
  });
}

describe.each(KINDS)('the editor of a %s', (kind) => {
  it('has a field for all of its schema, but for prices', () => {
    const paths = pathsOf(ENTRY_SCHEMAS[kind]).filter((path) => path !== 'prices');
    expect(
      fieldsOf(kind)
        .map(({ path }) => path)
        .sort(),
    ).toEqual(paths.sort());
  });

  it('reads back each shipped entry as it was, so that saving it untouched stores nothing', () => {
    const registry = shippedRegistry();
    for (const entry of registry.entries[kind].values()) {
      const { prices: _, ...rest } = entry as { prices?: object };
      expect(entryOfDraft(kind, draftOf(kind, entry, null), {})).toEqual(rest);
    }
    for (const [key, entry] of [...registry.entries[kind]].slice(0, 10)) {
      const saved = entryOfDraft(kind, draftOf(kind, entry, entry), entry);
      expect(withEntry(registry, { kind, key, entry: saved, isNew: false }).own[kind].size).toBe(0);
    }
  });
});

describe('the volume of results', () => {
  it('starts a week on its Monday', () => {
    expect(['2026-01-04', '2026-01-05'].map((day) => periodOf(day, 'week'))).toEqual(['2025-12-29', '2026-01-05']);
  });

  it('counts each dated result in one period, however far apart they lie', () => {
    const day = fc.date({ min: new Date('2022-01-01'), max: new Date('2027-01-01'), noInvalidDate: true });
    const row = fc.record({ date: fc.option(day.map((one) => one.toISOString().slice(0, 10))), results: fc.nat(99) });
    const property = fc.property(fc.array(row), fc.constantFrom('day', 'week', 'month'), (some, period) => {
      const rows = some.map((one) => ({ ...one, hardware: null, model: 'm', is_own: false, credit: null }));
      const counted = countsOver(periodsOf(rows, period), rows, period).reduce((sum, count) => sum + count, 0);
      expect(counted).toBe(totalOf(rows.filter(({ date }) => date)));
    });
    fc.assert(property, { seed: 7, numRuns: 40 });
  });
});
