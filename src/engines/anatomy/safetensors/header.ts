// A safetensors file starts with the length of a JSON object that lists its tensors.
import { parseJson } from '../../../core/json.ts';
import { oneLine } from '../../../core/text.ts';
import { Cursor, damaged } from '../../gguf/cursor.ts';
import type { GgufTensor } from '../../gguf/parse.ts';
import { listAt, textAt } from '../../http/json.ts';

/** A part with ten thousand tensors has a header of about 1 MiB. */
const MAX_HEADER_BYTES = 32 * 2 ** 20;
const MAX_TENSOR = 2 ** 40;

export type Tensor = Omit<GgufTensor, 'dimensions'>;

const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;

function tensorOf(name: string, entry: unknown): Tensor | null {
  const [type, shape] = [textAt(entry, 'dtype'), listAt(entry, 'shape')];
  const [from, to] = listAt(entry, 'data_offsets') ?? [];
  if (type === null || !shape?.every(isCount) || !isCount(from) || !isCount(to)) return null;
  const elements = shape.reduce((product, length) => product * length, 1);
  if (to < from || !(Math.max(elements, to - from) <= MAX_TENSOR)) return null;
  return { name, type: oneLine(type, 16).toUpperCase(), elements, bytes: to - from };
}

export async function readTensors(pieces: AsyncIterable<Buffer>, file: string, size: number): Promise<Tensor[]> {
  const header = await Cursor.over(pieces, file, size, async (cursor) => {
    const length = await cursor.u64();
    if (length > MAX_HEADER_BYTES) throw damaged(file, 'it is not that of a safetensors file');
    return parseJson((await cursor.take(length)).toString());
  });
  const entries = Object.entries(typeof header === 'object' ? (header ?? {}) : {});
  const tensors = entries.filter(([name]) => name !== '__metadata__').map(([name, entry]) => tensorOf(name, entry));
  if (header === undefined || !tensors.every((tensor) => tensor !== null))
    throw damaged(file, 'it does not list tensors');
  return tensors;
}
