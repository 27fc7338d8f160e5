import { createCipheriv, createHash } from 'node:crypto';
import { floats } from './gguf-encode.ts';
import { BLOCK_BYTES, BLOCK_WEIGHTS, type Tensor } from './tensors.ts';

const CHUNK_BLOCKS = 2 ** 17;

/** Of the odd numbers from -127 to 127. */
const QUANT_DEVIATION = 73.9;

/** Not zero, because the same rows are the input, and a prompt of zeros would make every logit equal. */
const QUIET = 1 / 256;

/** The bits of a small positive number as a half float, rounded down. */
function half(value: number): number {
  if (value < 2 ** -14) return Math.floor(value * 2 ** 24);
  return (floats([value]).readUInt32LE() >>> 13) - ((127 - 15) << 10);
}

/** Turns noise into Q8_0 blocks. Odd quants have a mean of zero and leave out -128, which Q8_0 never holds. */
function formBlocks(words: Uint16Array, from: number, to: number, scale: number): void {
  for (let at = (from * BLOCK_BYTES) / 2; at < (to * BLOCK_BYTES) / 2; ) {
    words[at++] = scale;
    for (const end = at + BLOCK_WEIGHTS / 2; at < end; at++) words[at] = (words[at] as number) | 0x0101;
  }
}

/** A tensor's data, a few megabytes at a time. Embedding rows before `firstWord` are quiet. */
export function* weightsOf(tensor: Tensor, firstWord: number): Generator<Buffer> {
  const columns = tensor.dimensions[0] as number;
  if (tensor.fill === 'constant') {
    yield floats(new Array(columns).fill(tensor.value));
    return;
  }
  // An untied output gets the input's values, since `tensorsOf` counts on the two being alike.
  const seed = tensor.fill === 'embedding' ? 'embedding' : tensor.name;
  // A cipher's key stream is the fastest noise that Node has, and is the same on every machine.
  const noise = createCipheriv('aes-256-ctr', createHash('sha256').update(seed).digest(), Buffer.alloc(16));
  const blocks = tensor.bytes / BLOCK_BYTES;
  const quietBlocks = tensor.fill === 'embedding' ? (firstWord * columns) / BLOCK_WEIGHTS : 0;
  const scale = tensor.deviation / QUANT_DEVIATION;
  const zeros = Buffer.alloc(Math.min(blocks, CHUNK_BLOCKS) * BLOCK_BYTES);
  for (let first = 0; first < blocks; first += CHUNK_BLOCKS) {
    const count = Math.min(CHUNK_BLOCKS, blocks - first);
    const chunk = noise.update(zeros.subarray(0, count * BLOCK_BYTES));
    const words = new Uint16Array(chunk.buffer, chunk.byteOffset, chunk.length / 2);
    const quiet = Math.max(0, Math.min(count, quietBlocks - first));
    formBlocks(words, 0, quiet, half(scale * QUIET));
    formBlocks(words, quiet, count, half(scale));
    yield chunk;
  }
}
