import { text as textOf } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { aResult, resolved } from '../../test/support/records.ts';
import { csvLine, resultsCsv } from './csv.ts';
import { visible } from './text.ts';

it('gives any text back to a CSV reader, and none of it as a formula', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 ,;"\n\r\t=+-@€\x1b') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 2 }), (cells) => {
      const [read] = parse(csvLine(cells)) as [string[]];
      expect(read.map((cell) => cell.replace(/^'/, ''))).toEqual(cells.map(visible));
      expect(csvLine(cells)).not.toContain('\x1b');
      expect(read.filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
    }),
  );
});

it('leaves a metric that a result lacks empty, and numbers as they are', async () => {
  const results = [{ a: -1.5 }, { b: 0 }].map((metrics) => resolved(aResult({ metrics })));
  expect(parse(await textOf(resultsCsv(() => results)), { columns: true })).toMatchObject([
    { a: '-1.5', b: '', gpus: '0' },
    { a: '', b: '0' },
  ]);
});
