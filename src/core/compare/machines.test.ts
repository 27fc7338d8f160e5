import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LANE, runOf, seeded, simulatedPoint } from '../../../test/support/simulation.ts';
import type { AnyRunWithResults, RunWithResults } from '../api.ts';
import { seriesOf } from '../pareto.ts';
import type { Result } from '../result.ts';
import type { ImportedRun } from '../run.ts';
import { parseSpec } from '../spec.ts';
import { compareRuns } from './compare.ts';

type Entry = [name: string, tpotMs: number, fields?: Partial<Result> & { machine_id?: string }];

const point = ([machine, tpotMs, fields]: Entry, lane = 0) =>
  simulatedPoint(
    seeded(3),
    { betweenRequests: 0.002, requests: 20, tpotMs },
    { lane, machine, machine_id: machine, ...fields },
  );

/** Machines that are alike in hardware, engine, address and model. An id is the name, unless it is given. */
function fleetRun(id: string, ...entries: Entry[]): RunWithResults {
  const lanes = entries.map(([machine]) => ({ ...LANE, machine }));
  const { run, results } = runOf(id, entries.map(point), parseSpec({ kind: 'sweep', lanes, concurrency: [1] }));
  const machines = results.map((one) => ({
    ...run.machine,
    id: one.machine_id as string,
    name: one.machine as string,
  }));
  return { run: { ...run, machines }, results };
}

const compare = (a: AnyRunWithResults, b: AnyRunWithResults, isPinned = false) =>
  compareRuns(a, b, { threshold: 5, isPinned });
const verdicts = (...runs: Parameters<typeof compare>) =>
  compare(...runs).points.map(({ name, verdict }) => `${name}: ${verdict}`);

const BOTH = fleetRun('a', ['mac', 10], ['rtx', 20]);

it('pairs each machine with itself, in any order and any company', () => {
  const some = fc.shuffledSubarray<Entry>(
    [
      ['a', 10],
      ['b', 20],
      ['c', 40],
      ['d', 80],
    ],
    { minLength: 2 },
  );
  const property = fc.property(some, some, (before, after) => {
    const found = compare(fleetRun('a', ...before), fleetRun('b', ...after)).points.map(({ verdict }) => verdict);
    const added = after.filter((one) => !before.includes(one)).map(() => 'no_baseline');
    expect(found).toEqual([...before.map((one) => (after.includes(one) ? 'same' : 'missing')), ...added]);
  });
  fc.assert(property, { seed: 6, numRuns: 30 });
});

it('says on which machine the upgrade and the slowdown were', () => {
  const after = fleetRun('b', ['rtx', 30, { precision_raw: 'fp8' }], ['mac', 10]);
  expect(verdicts(BOTH, after)).toEqual(['mac, 1 user: same', 'rtx, 1 user: slower']);
  expect(compare(BOTH, after).differences).toMatchObject([{ what: "rtx's precision", b: 'fp8' }]);
  expect(verdicts(BOTH, fleetRun('b', ['rtx', 20]))).toEqual(['mac, 1 user: missing', 'rtx, 1 user: same']);
});

it('follows a machine to its new name, and is not misled by one that took its old', () => {
  const after = fleetRun('b', ['mac', 40, { machine_id: 'new' }], ['studio', 10, { machine_id: 'mac' }]);
  const { points, notes, differences } = compare(BOTH, after);
  expect(points.map(({ a, b, verdict }) => [a, b, verdict])).toEqual([
    ['a-0', 'b-1', 'same'],
    ['a-1', null, 'missing'],
    [null, 'b-0', 'no_baseline'],
  ]);
  expect([notes[0], differences]).toEqual(['mac in A is the machine that B calls studio.', []]);
  const replaced = compare(BOTH, fleetRun('b', ['mac', 40, { machine_id: 'new' }], ['rtx', 20]));
  expect([replaced.verdict, replaced.notes[0]]).toEqual(['same', 'mac in B is another machine than in A.']);
});

it('sets two lone machines side by side when asked, but not as a baseline', () => {
  const [mac, rtx] = [fleetRun('a', ['mac', 10]), fleetRun('b', ['rtx', 20])];
  expect(compare(mac, rtx)).toMatchObject({
    verdict: 'slower',
    differences: [{ what: 'machine', a: 'mac', b: 'rtx' }],
  });
  expect(compare(mac, rtx, true)).toMatchObject({
    verdict: 'not_comparable',
    notes: ['A ran on mac, and B on rtx. Each machine is compared only with itself.'],
  });
});

it("pairs a run that had no --on with its own machine's lane", () => {
  const { id } = BOTH.run.machine;
  const alone = runOf('a', [point(['here', 20, { machine_id: id }])]);
  const fleet = fleetRun('b', ['mac', 10], ['here', 20, { machine_id: id }]);
  expect(verdicts(alone, fleet)).toEqual(['here, 1 user: same', 'mac, 1 user: no_baseline']);
});

it("pairs another tool's machines by name", () => {
  const imported = (id: string, ...entries: Entry[]) => ({
    run: { id, kind: 'imported', spec: null, machine: null, origin: {} } as ImportedRun,
    results: entries.map((entry, lane) => ({ ...point(entry, lane), id: `${id}-${entry[0]}`, machine_id: null })),
  });
  const { points } = compare(imported('a', ['mac', 10], ['rtx', 20]), imported('b', ['rtx', 20], ['mac', 10]));
  expect(points.map(({ name, a, b }) => [name, a, b])).toEqual([
    ['mac, 1 user', 'a-mac', 'b-mac'],
    ['rtx, 1 user', 'a-rtx', 'b-rtx'],
  ]);
});

it('makes a series of each machine, and of each engine that it only reaches', () => {
  const through = (machine: string, member_id: string, url: string) =>
    seriesOf({
      ...point([machine, 10]),
      machine_id: null,
      details: { member_id },
      engine: { url } as Result['engine'],
    });
  expect(seriesOf(point(['mac', 10]))).toBe(seriesOf(point(['studio', 10, { machine_id: 'mac' }])));
  expect(seriesOf(point(['mac', 10]))).not.toBe(seriesOf(point(['mac', 10, { machine_id: 'new' }])));
  expect(through('mac', '1', 'a')).toBe(through('studio', '1', 'a'));
  expect(new Set([through('mac', '1', 'a'), through('mac', '2', 'a'), through('mac', '1', 'b')]).size).toBe(3);
});
