import { Command } from 'commander';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { aCard, GIB, machineWith, RTX_4090 } from '../../../test/support/cards.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { changeOfFlags, defineMachineFlags } from '../../cli/options/machine.ts';
import type { Gpu } from '../../core/machine.ts';
import { changedOverrides } from '../../core/override-change.ts';
import { noOverrides, withOverrides } from '../../core/overrides.ts';
import { settingsOf } from '../../store/machines.ts';
import { openStore } from '../../store/open.ts';
import { changeMachine } from './change-machine.ts';
import { configured } from './configured.ts';

const RTX_3060 = aCard('NVIDIA GeForce RTX 3060', 12);
const COST = '--price $3,999 --lifetime 3y --utilization 50% --electricity 15c';

async function machine(gpus: Gpu[] | null) {
  const store = await openStore(tempFolder());
  onTestFinished(() => store.destroy());
  const detected = machineWith(gpus);
  return {
    /** An underscore in a capitalised word stands for a space. */
    async set(line: string) {
      const args = line.split(' ').map((word) => (/^[A-Z]/.test(word) ? word.replaceAll('_', ' ') : word));
      const flags = defineMachineFlags(new Command().exitOverride()).parse(args, { from: 'user' }).opts();
      await changeMachine(store, detected, changeOfFlags(flags));
      return configured(store, detected);
    },
    with: (others: Gpu[]) => configured(store, machineWith(others)),
    settings: () => settingsOf(store, detected.id),
  };
}

test('fields are set, listed and unset', async () => {
  const { set } = await machine([RTX_3060, RTX_4090]);
  await set('--name studio --cpu Big_CPU --cores 32 --memory 128GiB --bandwidth 90');
  expect(await set('--gpu 1 --hardware RTX_3090 --gpu-memory 48g --compute-capability 8.6')).toMatchObject({
    name: 'studio',
    cpu: 'Big CPU',
    cores: 32,
    memory_bytes: 128 * GIB,
    bandwidth_gb_s: 90,
    gpus: [
      { hardware: 'rtx3060', memory_bytes: 12 * GIB },
      { hardware: 'rtx3090', bandwidth_gb_s: 936, memory_bytes: 48 * GIB, compute_capability: '8.6' },
    ],
    overridden: [
      'name',
      'cpu',
      'cores',
      'memory_bytes',
      'bandwidth_gb_s',
      'gpus.1.hardware',
      'gpus.1.memory_bytes',
      'gpus.1.compute_capability',
    ],
  });
  const fewer = await set('--unset gpus.1.hardware --gpu 1 --unset gpu-memory');
  expect(fewer.gpus?.[1]).toMatchObject({ hardware: 'rtx4090', bandwidth_gb_s: 1008, memory_bytes: 24 * GIB });
  expect(await set('--unset memory')).toMatchObject({ name: 'studio', memory_bytes: 64 * GIB });
  expect(await set('--unset all')).toMatchObject({ name: 'bench', overridden: [] });
});

test('a nickname keeps the entry, a product name changes it, and none takes it away', async () => {
  const { set } = await machine([RTX_4090]);
  expect((await set('--gpu-name Left_card')).gpus).toMatchObject([{ hardware: 'rtx4090' }]);
  expect((await set('--gpu-name RTX_5090')).gpus).toMatchObject([{ hardware: 'rtx5090' }]);
  expect((await set('--hardware none')).gpus).toMatchObject([{ hardware: null, bandwidth_gb_s: null }]);
  expect((await set('--gpu-bandwidth 500GB/s')).gpus).toMatchObject([{ bandwidth_gb_s: 500 }]);
});

test("unified memory and its working set follow the system's", async () => {
  const { set } = await machine([
    aCard('Apple M4 Max', 64, { vendor: 'apple', unified: true, working_set_bytes: 48 * GIB }),
  ]);
  expect((await set('--memory 128GiB')).gpus).toMatchObject([{ memory_bytes: 128 * GIB, working_set_bytes: 96 * GIB }]);
  expect((await set('--working-set 120GiB')).gpus).toMatchObject([{ working_set_bytes: 120 * GIB }]);
  await expect(set('--unset memory')).rejects.toThrow('working set of 120 GiB is more than');
});

test('an override follows its card, and waits while the card cannot be told', async () => {
  const one = await machine([RTX_3060, RTX_4090]);
  await one.set('--gpu 0 --gpu-bandwidth 5');
  expect((await one.with([RTX_4090, RTX_3060])).overridden).toEqual(['gpus.1.bandwidth_gb_s']);
  expect((await one.with([aCard(RTX_3060.name, 11.6)])).overridden).toEqual(['gpus.0.bandwidth_gb_s']);
  for (const gpus of [[RTX_4090], [aCard(RTX_3060.name, 8)], [RTX_3060, { ...RTX_3060 }]]) {
    expect((await one.with(gpus)).overridden).toEqual([]);
  }
});

test('among twins, an override keeps to its slot', async () => {
  const at = (...slots: string[]) => slots.map((bus) => ({ ...RTX_3060, bus }));
  const one = await machine(at('01', '02'));
  await one.set('--gpu 0 --driver 1');
  expect((await one.with([RTX_4090, ...at('01', '02')])).overridden).toEqual(['gpus.1.driver']);
  for (const gpus of [at('02'), at('02', '03')]) expect((await one.with(gpus)).overridden).toEqual([]);
});

test('whatever cards come and go, an override lands on one of the same name and size or on none', () => {
  const card = fc.tuple(fc.constantFrom('A', 'B'), fc.constantFrom(8, 12)).map(([name, gib]) => aCard(name, gib));
  const cards = fc.array(card, { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(cards, cards, fc.nat(), (before, after, pick) => {
      const index = pick % before.length;
      const overrides = changedOverrides(machineWith(before), noOverrides(), {
        gpu: { index, fields: { driver: 'x' } },
      });
      expect(withOverrides(machineWith(before), overrides).overridden).toEqual([`gpus.${index}.driver`]);
      const marked = withOverrides(machineWith(after), overrides).gpus?.filter(({ driver }) => driver);
      expect([[], [{ ...before[index], driver: 'x' }]]).toContainEqual(marked);
    }),
  );
});

test('a GPU is hidden, and the others are numbered as they are then shown', async () => {
  const { set } = await machine([RTX_3060, RTX_4090]);
  expect(await set('--hide-gpu 0')).toMatchObject({ gpus: [{ hardware: 'rtx4090' }], overridden: ['gpus'] });
  await set('--gpu 0 --driver 1');
  expect(await set('--unset hidden')).toMatchObject({ gpus: [{}, { driver: '1' }], overridden: ['gpus.1.driver'] });
});

test('a declared GPU takes its figures from the registry, and gives way once it is detected', async () => {
  const one = await machine(null);
  expect((await one.set('--add-gpu RTX_4090')).gpus).toMatchObject([
    { vendor: 'nvidia', hardware: 'rtx4090', memory_bytes: 24 * GIB, unified: false },
  ]);
  expect(await one.with([RTX_4090])).toMatchObject({ gpus: [{ name: RTX_4090.name }], overridden: [] });
  await expect(one.set('--unset gpu-name')).rejects.toThrow('needs its name');
  expect((await one.set('--unset gpus.0')).gpus).toBeNull();
  expect((await one.set('--add-gpu NVIDIA_GB10')).gpus).toMatchObject([{ unified: true, memory_bytes: 64 * GIB }]);
  expect((await one.set('--hide-gpu 0')).gpus).toBeNull();
});

test('a cost is given whole, and then changed by the part', async () => {
  const { set, settings } = await machine([]);
  await expect(set('--price 1000 --lifetime 3y')).rejects.toThrow('also needs --utilization and --electricity');
  await set(COST);
  await set('--power 0.2kW --utilization 0.25');
  expect((await settings()).ownership).toEqual({
    price_usd: 3999,
    lifetime_years: 3,
    utilization: 0.25,
    usd_per_kwh: 0.15,
    power_w: 200,
  });
  await set('--unset power');
  expect((await settings()).ownership).toMatchObject({ price_usd: 3999, power_w: null });
  await set('--unset cost');
  expect((await settings()).ownership).toBeNull();
});

test('what is refused says why, and stores nothing', async () => {
  const { set, settings } = await machine([RTX_3060, RTX_4090]);
  const refusals = {
    '--gpu 0': 'nothing to set',
    '--gpu-memory 8GiB': 'has 2 GPUs. Choose by number, with --gpu: 0 (NVIDIA GeForce RTX 3060), 1 (',
    '--gpu 2 --driver 1': 'There is no GPU 2',
    '--hide-gpu one': "not a GPU's number",
    '--gpu 1 --memory 8GiB': 'Use --gpu-memory',
    '--name x --gpu-memory 24': 'a size with its unit',
    '--memory 64KiB': 'at least 64 MiB',
    '--cores 1.5': 'whole number',
    '--gpu 0 --unified maybe': 'yes or no',
    '--gpu 0 --compute-capability 89': 'like 8.9',
    '--gpu 0 --hardware nonesuch': 'pitwall add gpu',
    '--add-gpu Mystery': '--vendor',
    '--add-gpu AMD_Mystery': '--gpu-memory',
    '--name x --price 1': 'also needs',
    [`${COST} --utilization 150%`]: '--utilization must be at most',
    [`${COST} --lifetime 36`]: '3y or 18mo',
    [`${COST} --power 1.2`]: 'in watts',
    '--unset price': '--unset cost',
    '--unset __proto__': 'no field',
    '--unset gpus.0.colour': 'no field',
  };
  for (const [line, reason] of Object.entries(refusals)) {
    await expect(set(line), line).rejects.toMatchObject({ code: 'usage', message: expect.stringContaining(reason) });
  }
  expect(await settings()).toEqual({ overrides: noOverrides(), ownership: null });
});
