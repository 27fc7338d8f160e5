import { createHash } from 'node:crypto';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import { isBuiltinModel } from '../builtin/model-ref.ts';
import { encodeHeader, value } from '../shapes/gguf-encode.ts';
import { digestOf } from './digest.ts';
import { readHeader } from './header.ts';

const folder = tempFolder();
vi.stubEnv('PITWALL_HOME', folder);

function file(name: string, data: Buffer | string) {
  writeFileSync(join(folder, name), data);
  return join(folder, name);
}

function model(
  architecture: string,
  metadata: Record<string, Buffer> = { 'tokenizer.ggml.model': value.string('gpt2') },
) {
  const tensors = ['a', 'b'].map((name) => ({ name, dimensions: [64], type: 0, bytes: 256 }));
  const general = { 'general.architecture': value.string(architecture), 'general.file_type': value.uint(15) };
  return Buffer.concat([encodeHeader({ ...general, ...metadata }, tensors), Buffer.alloc(512)]);
}

it('reads the quantisation from the header, not the name', async () => {
  const path = file('shape-q8_0.gguf', model('llama'));
  expect(await readHeader(path)).toEqual({ files: [path], quantization: 'Q4_K_M', synthetic: false, context: null });
});

it('finds every part of a split model from any of them', async () => {
  const files = [file('s-00001-of-00002.gguf', model('llama')), file('s-00002-of-00002.gguf', model('llama', {}))];
  expect((await readHeader(files[1] as string)).files).toEqual(files);
});

it.each([
  ['a missing file', join(folder, 'none.gguf'), /There is no file/],
  ['a missing part', file('t-00001-of-00002.gguf', model('llama')), /no file at .*t-00002-of-00002/],
  ['a folder', folder, /is a folder/],
  ['an empty file', file('empty.gguf', ''), /not a GGUF file/],
  ['a web page', file('page.gguf', '<html>'), /not a GGUF file/],
  ['the magic alone', file('magic.gguf', 'GGUF'), /cut short/],
  ['half a header', file('half.gguf', model('llama').subarray(0, 60)), /cut short/],
  ['missing weights', file('short.gguf', model('llama').subarray(0, -300)), /cut short/],
  ['an encoder', file('bert.gguf', model('nomic-bert')), /embedding model/],
  ['a pooled decoder', file('pooled.gguf', model('qwen3', { 'qwen3.pooling_type': value.uint(3) })), /embedding model/],
  ['a projector', file('mmproj.gguf', model('clip', {})), /projector/],
])('explains %s', async (_, path, message) => {
  await expect(readHeader(path)).rejects.toMatchObject({
    name: 'PitwallError',
    message: expect.stringMatching(message),
  });
});

it('hashes a file once, and again when it changes', async () => {
  const onProgress = vi.fn();
  for (const [index, text] of ['one', 'two'].entries()) {
    const path = file('hashed', text);
    utimesSync(path, index, index);
    const digest = `sha256:${createHash('sha256').update(text).digest('hex')}`;
    expect([await digestOf([path], { onProgress }), await digestOf([path], { onProgress })]).toEqual([digest, digest]);
    expect(onProgress).toHaveBeenCalledTimes(index + 1);
  }
});

it("tells the built-in engine's names from a server's", () => {
  const own = ['shape:x', 'hf:o/r', 'missing.GGUF', file('sha256-blob', model('llama'))];
  const others = [
    'llama3.2:1b',
    'hf.co/o/r:Q8_0',
    'meta-llama/Llama-3.1-8B',
    '',
    'a\0b',
    folder,
    file('notes', 'text'),
  ];
  expect([...own, ...others].filter(isBuiltinModel)).toEqual(own);
});
