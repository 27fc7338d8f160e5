import { join } from 'node:path';
import { homePath } from '../../machine/home.ts';
import { sizeOf } from '../gguf/files.ts';
import { fileBytesOf } from './layout.ts';
import { QUANTIZATIONS, quantized, readShapes, type Shape } from './registry.ts';

export interface ShapeInfo {
  /** What `--model` takes, such as `shape:smollm2-135m`. */
  name: string;
  label: string;
  parameters: number;
  size_bytes: number;
  quantization: string;
  path: string;
  /** False when its file has yet to be written. */
  ready: boolean;
}

/** Other servers give only a file's name, and this pattern is how Pitwall knows random weights there. */
export function shapePath(shape: Shape): string {
  return join(homePath(), 'models', 'shapes', `shape-${shape.key}-${shape.quantization.toLowerCase()}.gguf`);
}

function infoOf(shape: Shape): ShapeInfo {
  const { name, label, parameters, quantization } = shape;
  const bytes = fileBytesOf(shape);
  const path = shapePath(shape);
  return { name, label, parameters, size_bytes: bytes, quantization, path, ready: sizeOf(path) === bytes };
}

/** Smallest first. Writes nothing. */
export function listShapes(): ShapeInfo[] {
  return readShapes().map(infoOf);
}

/** Those, each followed by the other quantisations of it that have been written. */
export function offeredShapes(): ShapeInfo[] {
  return readShapes().flatMap((shape) => {
    const others = QUANTIZATIONS.filter((one) => one !== shape.quantization).map((one) => quantized(shape, one));
    return [shape, ...others.filter((other) => sizeOf(shapePath(other)) !== null)].map(infoOf);
  });
}
