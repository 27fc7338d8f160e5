import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frameOf, panned, shareOf, spanOf, zoomed, zoomText } from './frame.ts';
import { overlaps, placeTags } from './tags.ts';

const values = fc.array(fc.double({ min: 1e-4, max: 1e9, noNaN: true }), { minLength: 1 });
const frames = fc
  .tuple(values, fc.boolean(), values, fc.boolean())
  .map(([xs, isXLog, ys, isYLog]) => ({ x: spanOf(xs, isXLog), y: spanOf(ys, isYLog) }));
const share = fc.double({ min: 0, max: 1, noNaN: true });

test('a span holds every value, and a zero rules out a log scale', () => {
  fc.assert(
    fc.property(values, fc.boolean(), (all, isLog) => {
      const span = spanOf(all, isLog);
      return all.every((value) => shareOf(span, value) > 0 && shareOf(span, value) < 1);
    }),
  );
  expect(spanOf([0, 50], true)).toMatchObject({ min: 0, isLog: false });
});

test('zooming keeps what is under the pointer there, and the link brings the view back', () => {
  fc.assert(
    fc.property(frames, share, (whole, at) => {
      const { min, max, isLog } = whole.x;
      const closer = zoomed(whole, 3, at, 0.5);
      const under = isLog ? min * (max / min) ** at : min + (max - min) * at;
      expect(shareOf(closer.x, under)).toBeCloseTo(at, 6);
      const linked = frameOf(zoomText(closer), whole);
      expect([shareOf(closer.x, linked.x.min), shareOf(closer.y, linked.y.max)]).toEqual([
        expect.closeTo(0, 3),
        expect.closeTo(1, 3),
      ]);
    }),
  );
});

test('no gesture and no link gives a view that cannot be drawn', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(0, 1e-3, 1, 1e3, Number.NaN), fc.integer({ min: -9, max: 9 })));
  const links = fc.array(fc.oneof(fc.double(), fc.integer(), fc.string()), { maxLength: 5, minLength: 3 });
  fc.assert(
    fc.property(frames, links, steps, (whole, link, moves) => {
      let frame = frameOf(link.join(), whole);
      for (const [factor, way] of moves) frame = panned(zoomed(frame, factor), way, -way);
      return [frame.x, frame.y].every(({ min, max, isLog }) => min < max && max < 1e16 && (!isLog || min > 0));
    }),
  );
});

test('names stay in the plot and never cover one another', () => {
  const area = { x: 0, y: 0, width: 300, height: 200 };
  const pixel = fc.tuple(fc.integer({ min: -50, max: 350 }), fc.integer({ min: -50, max: 250 }));
  const curve = fc.record({ path: fc.array(pixel), width: fc.integer({ min: 10, max: 400 }) });
  fc.assert(
    fc.property(fc.array(curve), (curves) => {
      const boxes = placeTags(curves, area).filter((box) => box !== null);
      const isInside = boxes.every(
        ({ x, y, width, height }) => x >= 0 && y >= 0 && x + width <= 300 && y + height <= 200,
      );
      return isInside && boxes.every((box, at) => !boxes.slice(at + 1).some((other) => overlaps(box, other)));
    }),
  );
  const twin = { path: [[150, 100]] as const, width: 40 };
  expect(placeTags([twin, twin, twin], area)).not.toContain(null);
  const fork = [50, 150].map((y) => ({
    path: [
      [20, 100],
      [200, y],
    ] as const,
    width: 40,
  }));
  expect(placeTags(fork, area).map((box) => box?.x)).toEqual([209, 209]);
});
