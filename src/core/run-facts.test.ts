import { expect, it } from 'vitest';
import type { Machine } from './machine.ts';
import { machineFacts, splitShared } from './run-facts.ts';

it("counts a machine's threads as threads, and its like cards together", () => {
  const card = { name: 'RTX 4090', memory_bytes: 24 * 2 ** 30, driver: '580.65' };
  const machine = { name: 'rig', os: 'linux', arch: 'x64', cpu: 'Ryzen 9', cores: 32, memory_bytes: 2 ** 36 };
  expect(machineFacts({ ...machine, gpus: [card, card] } as Machine)).toMatchObject({
    CPU: 'Ryzen 9, 32 threads',
    GPUs: '2 × RTX 4090 (24.0 GiB)',
    Driver: '580.65',
  });
  expect([[], null].map((gpus) => machineFacts({ ...machine, gpus } as unknown as Machine).GPUs)).toEqual([
    'None',
    null,
  ]);
});

it('says once what every lane has, and the rest for each', () => {
  expect(
    splitShared([
      { API: 'chat', Input: '1', SLO: 'x' },
      { API: 'chat', Input: '2' },
    ]),
  ).toEqual({
    shared: { API: 'chat' },
    own: [{ Input: '1', SLO: 'x' }, { Input: '2' }],
  });
});
