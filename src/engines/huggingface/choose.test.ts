import { describe, expect, it } from 'vitest';
import { chooseVariant } from './choose.ts';
import { parseReference } from './reference.ts';

function choose(paths: string[], wanted: string | null) {
  const listing = paths.map((path, index) => ({ path, size: 100 + index, sha256: null }));
  const { label, files } = chooseVariant(listing, { repo: 'o/r', wanted });
  return [label, ...files.map((file) => file.path)];
}

describe('choosing a file', () => {
  const paths = [
    'README.md',
    'mmproj-m-f16.gguf',
    'imatrix_m.gguf',
    'm-BF16.gguf',
    'm-f16.gguf',
    'm-IQ4_XS.gguf',
    'm-Q4_0_4_4.gguf',
    'm-Q4_0.gguf',
    'm-UD-Q4_K_M.gguf',
    'm-Q4_K_S.gguf',
    'm.Q4_K_M.gguf',
    'Q8_0/m-Q8_0-00002-of-00002.gguf',
    'Q8_0/m-Q8_0-00001-of-00002.gguf',
    'm-Q6_K-00001-of-00002.gguf',
  ];

  it.each([
    [null, ['Q4_K_M', 'm.Q4_K_M.gguf']],
    ['q4_k_s', ['Q4_K_S', 'm-Q4_K_S.gguf']],
    ['F16', ['F16', 'm-f16.gguf']],
    ['bf16', ['BF16', 'm-BF16.gguf']],
    ['Q4_0', ['Q4_0', 'm-Q4_0.gguf']],
    ['ud-q4_k_m', ['UD-Q4_K_M', 'm-UD-Q4_K_M.gguf']],
    ['m-IQ4_XS.gguf', ['IQ4_XS', 'm-IQ4_XS.gguf']],
    ['Q8_0', ['Q8_0', 'Q8_0/m-Q8_0-00001-of-00002.gguf', 'Q8_0/m-Q8_0-00002-of-00002.gguf']],
  ])('takes %s exactly', (wanted, expected) => {
    expect(choose(paths, wanted)).toEqual(expected);
  });

  it.each(['Q4_K', 'Q4_XS', 'Q6_K'])('lists the whole models when there is no %s', (wanted) => {
    expect(() => choose(paths, wanted)).toThrow(
      'one of BF16, F16, IQ4_XS, Q4_0, Q4_0_4_4, Q4_K_M, Q4_K_S, Q8_0, UD-Q4_K_M.',
    );
  });

  it('falls back to the smallest, and to a file with no quantisation in its name', () => {
    expect(choose(['m-f16.gguf', 'm-f32.gguf'], null)).toEqual(['F16', 'm-f16.gguf']);
    expect(choose(['model.gguf'], null)).toEqual(['model', 'model.gguf']);
  });

  it('prefers a whole file to the same model split', () => {
    expect(choose(['m-q4_0-00001-of-00002.gguf', 'm-q4_0-00002-of-00002.gguf', 'm-q4_0.gguf'], 'Q4_0')).toEqual([
      'Q4_0',
      'm-q4_0.gguf',
    ]);
  });

  it('does not guess between different models', () => {
    const two = ['1b-Q4_K_M.gguf', '8b-Q4_K_M.gguf'];
    for (const wanted of [null, 'Q4_K_M']) expect(() => choose(two, wanted)).toThrow('one of 1b-Q4_K_M, 8b-Q4_K_M.');
    expect(choose(two, '8b-q4_k_m')).toEqual(['8b-Q4_K_M', '8b-Q4_K_M.gguf']);
  });

  it.each([
    '../m.gguf',
    '/m.gguf',
    'a/../../m.gguf',
    '..\\m.gguf',
    'C:m.gguf',
    '...gguf',
    'm\u001b.gguf',
    'model.safetensors',
  ])('sees no model in %j', (path) => expect(() => choose([path], null)).toThrow('has no GGUF model'));
});

it.each(['hf:', 'hf:repo', 'hf:../r', 'hf:o/..', 'hf:o/r/x', 'hf:o/r:', 'hf:o/r:../x'])(
  'refuses the name %s',
  (name) => {
    expect(() => parseReference(name)).toThrow('Write hf:owner/repo');
  },
);
