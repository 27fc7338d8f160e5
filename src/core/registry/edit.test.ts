import { describe, expect, it } from 'vitest';
import { FormError, withEntry, withPrices } from './edit.ts';
import { type Kind, noEntries } from './entries.ts';
import { Registry } from './registry.ts';

const H200 = {
  label: 'H200',
  aliases: ['hopper'],
  specs: { memory_gb: 141 },
  prices: { '2026-04': { kw: 1.7, rental: 2 } },
};
const entries = noEntries();
entries.gpu.set('h200', H200).set('b200', {});
entries.sequence.set('1k1k', { isl: 1024, osl: 1024 });
const shipped = new Registry({ entries, runnerSuffixes: ['nv'] });

const put = (before: Registry, key: string, entry: object, kind: Kind = 'gpu') =>
  withEntry(before, { kind, key, entry, isNew: !before.entries[kind].has(key) });

function faults(edit: () => unknown) {
  try {
    edit();
  } catch (error) {
    if (error instanceof FormError) return error.problems.map(({ path }) => path.join('.'));
    throw error;
  }
  return [];
}

describe("a form's entry", () => {
  it('is stored only where it differs from what ships, and not at all where it does not', () => {
    const edited = put(shipped, 'h200', {
      ...H200,
      aliases: ['hopper', 'mine'],
      specs: { memory_gb: 141, fp8_tflops: 9 },
    });
    expect(edited.own.gpu.get('h200')).toEqual({ aliases: ['mine'], specs: { fp8_tflops: 9 } });
    expect(put(edited, 'h200', H200).own.gpu.size).toBe(0);
    expect(put(edited, 'h200', {}).entries.gpu.get('h200')).toEqual(H200);
  });

  it('loses the names and figures that it no longer has', () => {
    const edited = put(put(shipped, 'zx', { aliases: ['a', 'b'], tdp_w: 5 }), 'zx', { aliases: ['b'] });
    expect(edited.entries.gpu.get('zx')).toEqual({ aliases: ['b'] });
    expect(edited.keyOf('gpu', 'a')).toBeNull();
  });

  it('can still be edited when a later entry would claim its key', () => {
    const both = put(put(shipped, 'zx-nv', {}), 'zx', {});
    expect(put(both, 'zx-nv', { label: 'Mine' }).entries.gpu.get('zx-nv')).toEqual({ label: 'Mine' });
  });

  it('is refused with each fault at its field', () => {
    expect(faults(() => put(shipped, 'Z X', { tdp_w: '5 W', specs: { memory_gb: 0 } }))).toEqual([
      'key',
      'tdp_w',
      'specs.memory_gb',
    ]);
    expect(faults(() => put(shipped, 'zx', { aliases: ['Hopper'] }))).toEqual(['aliases']);
    expect(faults(() => put(shipped, 'hopper', {}))).toEqual(['key']);
    expect(faults(() => withEntry(shipped, { kind: 'gpu', key: 'h200', entry: {}, isNew: true }))).toEqual(['key']);
    expect(faults(() => put(shipped, 'chat', { isl: 1024, osl: 1024 }, 'sequence'))).toEqual(['']);
  });

  it('may name its own category, while those with a meaning have one spelling', () => {
    const categoryOf = (category: string) => put(shipped, 'm', { category }, 'model').entries.model.get('m')?.category;
    expect([categoryOf(' Our Labs '), categoryOf('Deprecated')]).toEqual(['Our Labs', 'deprecated']);
  });
});

describe("a form's price set", () => {
  it('replaces only that set, and goes when it is emptied', () => {
    const labelled = put(shipped, 'h200', { label: 'Ours' });
    const added = withPrices(labelled, {
      set: 'constructor',
      prices: { h200: { rental: 3 }, b200: { kw: 2 } },
      isNew: true,
    });
    const changed = withPrices(added, { set: '2026-04', prices: { h200: { kw: 1.7, rental: 2.5 } }, isNew: false });
    expect(changed.own.gpu.get('h200')).toEqual({
      label: 'Ours',
      prices: { constructor: { rental: 3 }, '2026-04': { rental: 2.5 } },
    });
    const emptied = ['constructor', '2026-04'].reduce(
      (before, set) => withPrices(before, { set, prices: {}, isNew: false }),
      changed,
    );
    expect(emptied.own).toEqual(labelled.own);
  });

  it('is refused with each fault at its cell', () => {
    const adding = (set: string, prices = {}) => faults(() => withPrices(shipped, { set, prices, isNew: true }));
    expect(adding('q', { h200: { kw: 1600, rental: 0 }, zx: { kw: 1 } })).toEqual(['h200.kw', 'h200.rental', 'zx']);
    expect([adding('own'), adding('2026-04'), adding('A B'), adding('q')]).toEqual([['key'], ['key'], ['key'], ['']]);
  });
});
