import { expect, test } from 'vitest';
import { aCard, GIB, machineWith, RTX_4090 } from '../../../test/support/cards.ts';
import { rigBy } from '../../services/machines/rig.ts';
import { shippedRegistry } from '../../store/registry.ts';
import type { Gpu } from '../machine.ts';
import { noOverrides } from '../overrides.ts';
import { contradictionsOf, undetectedGpu } from './contradictions.ts';
import { withDeclared } from './declared.ts';
import type { Declared } from './member.ts';

function judged(gpus: Gpu[], gpu: Declared['gpu'], fields: Declared['fields'] = {}) {
  const detected = machineWith(gpus, { name: 'box', cores: 20, memory_bytes: 120 * GIB });
  const rig = rigBy(detected, withDeclared(detected, noOverrides(), [{ fields, gpu }]), shippedRegistry());
  const problems = [...undetectedGpu(rig, [{ fields, gpu }]), ...contradictionsOf(rig, shippedRegistry())];
  return { ...rig.machine, said: problems.map(({ message }) => message) };
}

test('a GB10 as 64 GiB discrete is obeyed and pointed out, with the way to undo it', () => {
  const gb10 = aCard('NVIDIA GB10', 120, { unified: true });
  const { gpus, said } = judged([gb10], { name: 'NVIDIA GB10', memory_bytes: 64 * GIB, unified: false });
  expect(gpus).toMatchObject([{ hardware: 'gb10', memory_bytes: 64 * GIB, unified: false }]);
  expect(said).toHaveLength(1);
  expect(said[0]).toContain('as 64.0 GiB and discrete, but detection found 120 GiB and unified');
  expect(said[0]).toContain('`pitwall machines set box --unset gpus.0.memory_bytes --unset gpus.0.unified`');
});

test('another spelling of the card, and the size on the box, contradict nothing', () => {
  const gpu = { name: 'NVIDIA RTX4090', memory_bytes: 24 * GIB, unified: false, compute_capability: '8.9' };
  const { gpus, said } = judged([RTX_4090], gpu, { cores: 20, memory_bytes: 128 * GIB });
  expect([gpus?.[0]?.hardware, said]).toEqual([judged([RTX_4090], {}).gpus?.[0]?.hardware, []]);
});

test('another card, and other cores, are obeyed and pointed out', () => {
  const { gpus, cores, said } = judged([RTX_4090], { name: 'NVIDIA RTX5090' }, { cores: 64 });
  expect([gpus?.[0]?.hardware, cores]).toEqual([expect.stringMatching(/5090/), 64]);
  expect(said).toEqual([
    expect.stringMatching(/as \S*5090, but detection found \S*4090/),
    expect.stringMatching(/as 64 threads, but detection found 20 threads/),
  ]);
});

test("the one GPU of a file is the card, and not the processor's own graphics", () => {
  const integrated = aCard('Intel UHD Graphics 770', 1, { vendor: 'intel', unified: true });
  const { gpus } = judged([integrated, RTX_4090], { memory_bytes: 20 * GIB });
  expect(gpus?.map(({ memory_bytes }) => memory_bytes)).toEqual([GIB, 20 * GIB]);
});

test('a GPU that was not detected is added, and pointed out', () => {
  const { gpus, said } = judged([], { name: 'Apple M4 Max', unified: true, memory_bytes: 128 * GIB });
  expect(gpus).toMatchObject([{ vendor: 'apple', memory_bytes: 128 * GIB }]);
  expect(said).toEqual([expect.stringMatching(/having the Apple M4 Max, but detection found no GPU.*--unset gpus`/)]);
});
