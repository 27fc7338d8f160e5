import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import { PitwallError } from '../../core/errors.ts';
import { DELIVER, PIECE_LENGTH, type Piece, type Receipt } from '../../core/fleet/job.ts';
import { type Parcel, parcelValues } from '../../core/fleet/parcel.ts';
import { answer, directCaller, dispatchTo } from '../link/caller.ts';
import { clearHalfWritten, deliverAll, keep } from './outbox.ts';

function parcelOf(id: string, to: number, outputs: string[] = []): Parcel {
  const records = outputs.map((output, position) => [{ position, json: JSON.stringify({ output }) }]);
  return { run: { id: 'run' }, result: { id }, period: { from: 0, to }, spans: [], samples: [], records } as never;
}

const hubThat = (take: (piece: Piece) => Receipt) => directCaller(dispatchTo([answer(DELIVER, take)], undefined));

test('any text arrives as it was written, however the pieces fall', async () => {
  const outbox = tempFolder();
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'😀é\n\u2028"\\]},') }), { maxLength: 4 });
  const property = fc.asyncProperty(texts, fc.nat(3), async (some, shift) => {
    const outputs = [...some, 'x'.repeat(shift) + '😀'.repeat(PIECE_LENGTH / 2)];
    const pieces: string[] = [];
    await keep(outbox, parcelOf('one', 1, outputs));
    await deliverAll(
      hubThat(({ text, is_last }) => (pieces.push(text) && is_last ? 'stored' : 'more')),
      outbox,
    );
    const read = [];
    for await (const [list, json] of parcelValues(Readable.from(pieces))) {
      if (list === 'requests') read.push(JSON.parse(json).output);
    }
    expect(read).toEqual(outputs);
    expect(JSON.parse(pieces.join('')).requests).toHaveLength(outputs.length);
  });
  await fc.assert(property, { numRuns: 8 });
});

test('a result stays until it is acknowledged, and one that is refused is set aside', async () => {
  const outbox = tempFolder();
  for (const [to, id] of ['stored', 'refused', 'cut', 'last'].entries()) await keep(outbox, parcelOf(id, to));
  writeFileSync(join(outbox, '.pitwall-1.partial'), '{"format"');
  const hub = hubThat(({ text }) => {
    if (text.includes('"refused"')) throw new PitwallError('bad_file', 'No.');
    if (text.includes('"cut"')) throw new PitwallError('unreachable', 'The link was lost.');
    return 'stored';
  });
  await expect(deliverAll(hub, outbox)).rejects.toThrow('The link was lost.');
  await clearHalfWritten(outbox);
  expect(readdirSync(outbox).sort()).toEqual(['run-1-refused.refused.json', 'run-2-cut.json', 'run-3-last.json']);
  await deliverAll(
    hubThat(() => 'stored'),
    outbox,
  );
  expect(readdirSync(outbox)).toEqual(['run-1-refused.refused.json']);
});
