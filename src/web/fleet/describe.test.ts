import { expect, test } from 'vitest';
import { type Gpu, gpuOf, machineSchema } from '../../core/machine.ts';
import { describeHealth, describeMachine, gpuRows, systemRows } from './describe.ts';

const GIB = 2 ** 30;
const box = { id: 'a', name: 'box', os: 'linux', arch: 'x64', cpu: 'Xeon', cores: 8, memory_bytes: 64 * GIB };
const machineWith = (gpus: Gpu[] | null, fields = {}) => machineSchema.parse({ ...box, gpus, ...fields });
const card = gpuOf({ name: 'A100', vendor: 'nvidia', memory_bytes: 40 * GIB, unified: false });

test.each([
  [
    [card, { ...card, usable: false }, card],
    '2 × A100, 40.0 GiB each; A100, with no working driver; Xeon, 8 threads; 64.0 GiB of RAM',
  ],
  [[{ ...card, name: 'GB10', unified: true, memory_bytes: 64 * GIB }], 'GB10, 64.0 GiB unified; Xeon, 8 threads'],
  [[], 'No GPU; Xeon, 8 threads; 64.0 GiB of RAM'],
  [null, 'GPUs unknown; Xeon, 8 threads; 64.0 GiB of RAM'],
])('counts like GPUs, says unified memory once, and tells none from unknown: %#', (gpus, words) => {
  expect(describeMachine(machineWith(gpus)).join('; ')).toBe(words);
});

test("says which of a container's figures are below the host's", () => {
  const rows = systemRows(machineWith([], { host: { cores: 8, memory_bytes: 256 * GIB } }));
  expect(Object.fromEntries(rows)).toMatchObject({ Threads: '8', RAM: "64.0 GiB, limited from the host's 256 GiB" });
});

test('counts MIG instances, and leaves what is unknown null', () => {
  const small = { profile: '1g.5gb', memory_bytes: 5 * GIB };
  const rows = gpuRows({ ...card, mig: [small, small, { profile: '3g.20gb', memory_bytes: null }] });
  expect(Object.fromEntries(rows)).toMatchObject({ MIG: '2 × 1g.5gb (5.00 GiB), 1 × 3g.20gb', Bandwidth: null });
});

test('a note is nothing wrong', () => {
  const problems = (['error', 'warning', 'warning', 'note'] as const).map((severity) => ({
    code: '',
    severity,
    message: '',
  }));
  expect(describeHealth(problems)).toBe('1 error and 2 warnings');
  expect(describeHealth(problems.slice(3))).toBe('No problems found');
});
