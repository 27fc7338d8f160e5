import { expect, it } from 'vitest';
import { fileBytesOf, layoutOf } from './layout.ts';
import { QUANTIZATIONS, quantized, readShapes } from './registry.ts';

it("knows the size of every shape's file without building its header", () => {
  const shapes = readShapes().flatMap((shape) => QUANTIZATIONS.map((one) => quantized(shape, one)));
  expect(shapes.map(fileBytesOf)).toEqual(shapes.map((shape) => layoutOf(shape).bytes));
});
