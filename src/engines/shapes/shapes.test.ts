import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { gguf } from '@huggingface/gguf';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import { ensureFolder } from '../../machine/home.ts';
import { availableMemory } from '../../machine/limits.ts';
import { hashFile } from '../gguf/digest.ts';
import { scratchPath } from '../gguf/scratch.ts';
import { listShapes, shapePath } from './catalog.ts';
import { findShape, readShapes } from './registry.ts';
import { tensorsOf } from './tensors.ts';
import { buildVocabulary } from './vocabulary.ts';
import { ensureShape } from './write.ts';

vi.mock('node:fs/promises', { spy: true });
vi.mock('../../machine/limits.ts', { spy: true });

const NAME = 'shape:smollm2-135m';

// Results are compared by digest. If the weights must change, raise RECIPE in layout.ts along with this.
const SHA256 = 'e833e762435de5e570d80c6bb891a556bad50d344773092ee55c2b3906369304';

beforeEach(() => void vi.stubEnv('PITWALL_HOME', tempFolder()));
afterEach(() => void vi.unstubAllEnvs());

describe.each(readShapes())('$name', (shape) => {
  it('has the published number of parameters', () => {
    const counts = tensorsOf(shape).map(({ dimensions }) => dimensions.reduce((a, b) => a * b));
    expect(counts.reduce((a, b) => a + b)).toBe(shape.parameters);
  });

  it('has tensors that need no padding', () => {
    expect(tensorsOf(shape).filter((tensor) => tensor.bytes % 32 !== 0)).toEqual([]);
  });
});

it.each([32_000, 128_256])('fills a vocabulary of %i with words that the tokenizer can reach', (size) => {
  const { tokens, firstWord } = buildVocabulary(size);
  const known = new Set(tokens);
  expect(known.size).toBe(size);
  expect(
    tokens.slice(firstWord).filter((token) => !/^▁[a-z]+$/i.test(token) || !known.has(token.slice(0, -1))),
  ).toEqual([]);
});

it('writes the same bytes everywhere, even twice at once, and rewrites only a damaged file', async () => {
  expect(listShapes()[0]).toMatchObject({ name: NAME, ready: false });
  const onProgress = vi.fn();
  const [path] = await Promise.all([ensureShape(NAME, { onProgress }), ensureShape(NAME)]);
  const { size, mtimeMs } = statSync(path);
  expect(readdirSync(dirname(path))).toEqual(['shape-smollm2-135m-q8_0.gguf']);
  expect(listShapes()[0]).toMatchObject({ path, size_bytes: size, ready: true });
  expect(onProgress).toHaveBeenLastCalledWith({ done: size, total: size, unit: 'bytes' });
  expect(await hashFile(path, {})).toBe(SHA256);
  const { metadata, parameterCount } = await gguf(path, { allowLocalFile: true, computeParametersCount: true });
  expect(metadata).toMatchObject({ 'general.name': NAME, 'pitwall.shape': 'smollm2-135m' });
  expect(parameterCount).toBe(134_515_008);

  expect(statSync(await ensureShape(NAME)).mtimeMs).toBe(mtimeMs);
  truncateSync(path, size - 1);
  expect(listShapes()[0]?.ready).toBe(false);
  expect(await hashFile(await ensureShape(NAME), {})).toBe(SHA256);
});

it("removes its own file when cancelled and a dead writer's, but not a live one's", async () => {
  const path = shapePath(findShape(NAME));
  ensureFolder(dirname(path));
  const live = scratchPath(path);
  for (const scratch of [live, scratchPath(path, spawnSync(process.execPath, ['-v']).pid)])
    writeFileSync(scratch, 'GGUF');
  const controller = new AbortController();
  await expect(
    ensureShape(NAME, { signal: controller.signal, onProgress: () => controller.abort('stop') }),
  ).rejects.toBe('stop');
  expect(readdirSync(dirname(path))).toEqual([basename(live)]);
});

it('checks memory and disk before it writes', async () => {
  vi.mocked(availableMemory).mockResolvedValueOnce(2 ** 30);
  await expect(ensureShape('shape:llama3.1-8b')).rejects.toThrow('8.20 GiB of memory and 1.00 GiB is available');
  vi.mocked(statfs).mockResolvedValueOnce({ blocks: 1000, bavail: 256, bsize: 4096 } as never);
  await expect(ensureShape(NAME)).rejects.toThrow(/201 MiB of disk .* 1.00 MiB free/);
  expect(existsSync(shapePath(findShape(NAME)))).toBe(false);
});

it('lists the shapes when given another', async () => {
  await expect(ensureShape('shape:constructor')).rejects.toThrow(
    /Choose one of shape:smollm2-135m, .*shape:llama3.1-8b\./,
  );
});
