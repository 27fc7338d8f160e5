// GGUF version 3, as far as a shape model needs it.

const VALUE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
export const ALIGNMENT = 32;

export interface TensorInfo {
  name: string;
  /** Row length first. */
  dimensions: number[];
  /** ggml's number for the type. */
  type: number;
  /** A multiple of 32, so that tensors need no padding between them. */
  bytes: number;
}

function u32(value: number): Buffer {
  const buffer = Buffer.alloc(4);
  buffer.writeUInt32LE(value);
  return buffer;
}

function u64(value: number): Buffer {
  const buffer = Buffer.alloc(8);
  buffer.writeBigUInt64LE(BigInt(value));
  return buffer;
}

export function floats(values: number[]): Buffer {
  return Buffer.from(Float32Array.from(values).buffer);
}

function strings(values: string[]): Buffer {
  const buffer = Buffer.alloc(values.reduce((sum, value) => sum + 8 + Buffer.byteLength(value), 0));
  let at = 0;
  for (const value of values) {
    const length = buffer.write(value, at + 8);
    buffer.writeUInt32LE(length, at);
    at += 8 + length;
  }
  return buffer;
}

function array(type: number, length: number, items: Buffer): Buffer {
  return Buffer.concat([u32(VALUE.array), u32(type), u64(length), items]);
}

/** Metadata values, each with its type in front. */
export const value = {
  uint: (item: number): Buffer => Buffer.concat([u32(VALUE.uint32), u32(item)]),
  float: (item: number): Buffer => Buffer.concat([u32(VALUE.float32), floats([item])]),
  bool: (item: boolean): Buffer => Buffer.concat([u32(VALUE.bool), Buffer.of(Number(item))]),
  string: (item: string): Buffer => Buffer.concat([u32(VALUE.string), strings([item])]),
  ints: (items: number[]): Buffer => array(VALUE.int32, items.length, Buffer.from(Int32Array.from(items).buffer)),
  floats: (items: number[]): Buffer => array(VALUE.float32, items.length, floats(items)),
  strings: (items: string[]): Buffer => array(VALUE.string, items.length, strings(items)),
};

/** Everything before the first tensor's data. */
export function encodeHeader(metadata: Record<string, Buffer>, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, encoded] of entries) parts.push(strings([key]), encoded);
  let offset = 0;
  for (const { name, dimensions, type, bytes } of tensors) {
    parts.push(strings([name]), u32(dimensions.length), ...dimensions.map(u64), u32(type), u64(offset));
    offset += bytes;
  }
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat(parts, Math.ceil(length / ALIGNMENT) * ALIGNMENT);
}
