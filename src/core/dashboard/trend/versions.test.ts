import fc from 'fast-check';
import { expect, test } from 'vitest';
import { axisOf, byRelease, type Release, releaseOf } from './versions.ts';

const labelsOf = (versions: string[]) =>
  axisOf(versions.map((version) => ({ series: 'a', framework: 'x', version }))).slots.map(({ label }) => label);

test.each([
  ['0.12.10', '0.12.10'],
  ['v0.4.0 (node-llama-cpp 3.21.1)', '0.4.0'],
  ['b6123-4f0a1c2', 'b6123'],
  ['lmsysorg/sglang-rocm:v0.5.12.post1-rocm720-mi35x-20260529', '0.5.12.post1'],
  ['nvcr.io/nvidia/tensorrt-llm/release:1.2.0rc6.post2', '1.2.0rc6.post2'],
  ['rocm/atom:rocm7.2.4_ubuntu24.04_py3.12_pytorch_release_2.10.0_atom0.1.3', '0.1.3'],
  ['rocm/atom:rocm7.1.1-ubuntu24.04-pytorch2.9-atom0.1.1-MI350x', '0.1.1'],
  ['rocm/7.0:rocm7.0_ubuntu_22.04_sgl-dev-v0.5.2-rocm7.0-mi35x-20250915', '0.5.2'],
  ['10.0.0.1:5000/vllm:v0.9.1@sha256:0a1b', '0.9.1'],
  ['rocm/atom:rocm7.2.3_ubuntu24.04_py3.12_pytorch_release_2.10.0_atom20260511', undefined],
  ['vllm/vllm-openai:nightly-49cb2bbf71cfd36ee5aa33d1e184b1cddff55294', undefined],
])('the release of %s is %s', (version, label) => {
  expect(releaseOf(version)?.label).toBe(label);
});

test('releases are ordered by number, in whichever order they were run', () => {
  const ordered =
    'b999 b1000 0.9.6 0.10.0.dev3 0.10.0b1 0.10.0rc2 0.10.0rc2.post1 0.10.0-rc14 0.10.0 0.10.0.post2 0.10.1 1.0'.split(
      ' ',
    );
  fc.assert(
    fc.property(fc.shuffledSubarray(ordered, { minLength: ordered.length }), (shuffled) => {
      expect(labelsOf(shuffled)).toEqual(ordered);
    }),
  );
});

test('a nightly goes after what had been run by then, and a second image of a release after the first', () => {
  expect(labelsOf(['x:first', 'x:0.2', 'x:0.1', 'x:nightly', 'x:0.3-cu129', 'x:0.3-cu130', 'x:0.3-cu129'])).toEqual([
    'first',
    '0.1',
    '0.2',
    'nightly',
    '0.3',
    '0.3 (2)',
  ]);
});

test("each engine has its own stretch, in which different GPUs' images share a release", () => {
  const { slots, places } = axisOf([
    { series: 'a', framework: 'vllm', version: 'vllm:v0.1' },
    { series: 'b', framework: 'sglang', version: 'sglang:v0.5-cu130' },
    { series: 'c', framework: 'sglang', version: 'sglang:v0.5-rocm700' },
  ]);
  expect(slots.map(({ framework }) => framework)).toEqual(['sglang', 'vllm']);
  expect(places).toEqual([1, 0, 0]);
});

test('any text has a place, and any two releases an order', () => {
  const version = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.stringMatching(/^[bv]?\d{1,3}(\.\d{1,2}){0,4}(rc\d|\.post\d)?$/),
  );
  fc.assert(
    fc.property(fc.array(version, { minLength: 2, maxLength: 8 }), (versions) => {
      const { slots, places } = axisOf(versions.map((one) => ({ series: 'a', framework: null, version: one })));
      expect(new Set(places).size).toBe(new Set(versions).size);
      expect(slots.every(({ label }) => label !== '')).toBe(true);
      const [a, b] = versions.map(releaseOf) as [Release | null, Release | null];
      if (a && b) expect(byRelease(a, b) + byRelease(b, a)).toBe(0);
    }),
  );
});
