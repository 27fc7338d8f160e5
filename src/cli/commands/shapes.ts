import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { formatBytes, formatCount } from '../../core/format.ts';
import { listShapes, type ShapeInfo } from '../../engines/shapes/catalog.ts';
import { ensureShape } from '../../engines/shapes/write.ts';
import { interruption } from '../interrupt.ts';
import { figure, table, text } from '../table.ts';
import { note, print, printJson } from '../terminal.ts';

const COLUMNS = [
  text<ShapeInfo>('Model', (shape) => shape.name),
  text<ShapeInfo>('Shaped like', (shape) => shape.label),
  figure<ShapeInfo>('Parameters', (shape) => formatCount(shape.parameters)),
  figure<ShapeInfo>('Size', (shape) => formatBytes(shape.size_bytes)),
  text<ShapeInfo>('', (shape) => (shape.ready ? 'written' : '')),
];

async function writeShape(written: string): Promise<string> {
  const name = written.startsWith('shape:') ? written : `shape:${written}`;
  const signal = interruption();
  if (listShapes().some((shape) => shape.name === name && !shape.ready)) note(`Writing ${name}…`);
  return ensureShape(name, { signal }).catch((error: unknown) => {
    throw signal.aborted
      ? new PitwallError('disk', 'Cancelled before the file was whole. Run it again to write it.')
      : error;
  });
}

export function define(command: Command): void {
  command
    .argument('[name]', 'write this shape if need be, and print its path')
    .action(async (name: string | undefined, { json }: { json?: boolean }) => {
      if (name === undefined) return json ? printJson({ shapes: listShapes() }) : print(table(COLUMNS, listShapes()));
      const path = await writeShape(name);
      return json ? printJson({ path }) : print([path]);
    });
}
