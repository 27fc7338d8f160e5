import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { packagePath } from '../../machine/paths.ts';

const count = z.number().int().positive();

/** A Q8_0 row is a whole number of 32-weight blocks. */
const rowLength = count.multipleOf(32);

const shapeSchema = z.strictObject({
  label: z.string(),
  parameters: count,
  layers: count,
  width: rowLength,
  feed_forward: rowLength,
  heads: count,
  kv_heads: count,
  head_dim: rowLength,
  vocabulary: count.min(32_000),
  tied_embeddings: z.boolean(),
  context: count,
  rope_base: count,
});

export type Shape = z.infer<typeof shapeSchema> & { key: string; name: string };

/** Smallest first. */
export function readShapes(): Shape[] {
  const entries = z
    .record(z.string(), shapeSchema)
    .parse(parse(readFileSync(packagePath('registry/shapes.yaml'), 'utf8')));
  return Object.entries(entries)
    .map(([key, shape]) => ({ ...shape, key, name: `shape:${key}` }))
    .sort((a, b) => a.parameters - b.parameters);
}

export function findShape(name: string): Shape {
  const shapes = readShapes();
  const shape = shapes.find((candidate) => candidate.name === name.toLowerCase());
  if (shape) return shape;
  const names = shapes.map((candidate) => candidate.name).join(', ');
  throw new PitwallError('unknown_model', `There is no shape model named ${name}. Choose one of ${names}.`);
}
