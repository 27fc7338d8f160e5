import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderOf, importer } from '../../test/support/importing.ts';
import { aSweep, storeRun } from '../../test/support/stored-runs.ts';
import type { Change } from '../core/registry/change.ts';
import { loadRegistry, storedNames } from '../store/registry.ts';
import type { Store } from '../store/schema.ts';
import { unknownNames } from './propose/unknown.ts';
import { applyEntries, removeEntry } from './registry.ts';
import { importRegistry, registryDocument, registryYaml } from './registry-file.ts';

const GPU: Change = {
  kind: 'gpu',
  key: 'x900',
  entry: { label: '3.10', aliases: ['Xeno X900', 'ünï: #x'], prices: { '2026-08': { hyperscaler: 3.6 } } },
};
const MODEL: Change = { kind: 'model', key: 'nova', entry: { paths: ['acme/Nova-FP8'] } };
const ownOf = async (store: Store) => registryDocument((await loadRegistry(store)).own);

async function withResults() {
  const session = await importer();
  const imported = {
    method: 'inferencex',
    engine: null,
    model_raw: 'acme/Nova-FP8',
    hardware_raw: 'x900-nv_0',
    gpus: 8,
    metrics: { tput_per_gpu: 1000 },
  };
  await storeRun(session.home, aSweep(), [imported, { ...imported, isl: 3000, osl: 500 }, {}]);
  return session;
}

describe('a change', () => {
  it('applies to stored results at once, and can be taken off again', async () => {
    const { store, results } = await withResults();
    const unknown = async () => unknownNames(await storedNames(store), await loadRegistry(store));
    // The third result is of a shape model on a CPU.
    expect(await unknown()).toMatchObject([
      { name: 'x900-nv_0', results: 2, command: 'pitwall add gpu x900' },
      { name: 'acme/nova-fp8', results: 2, command: 'pitwall add model nova --path acme/Nova-FP8' },
    ]);

    expect(await applyEntries(store, [GPU, MODEL])).toMatchObject({ resolved: 2, entries: [{ action: 'added' }, {}] });
    const read = { model: 'nova', hardware: 'x900', unregistered: [], metrics: { usd_per_mtok_total: 1 } };
    expect(await results({ hardware: 'xeno x900' })).toMatchObject([read, read]);
    expect(await unknown()).toEqual([]);

    expect(await removeEntry(store, 'model', 'nova', 'ACME/nova-fp8')).toBe(2);
    expect(await removeEntry(store, 'gpu', 'x900')).toBe(2);
    expect(await ownOf(store)).toEqual({ models: { nova: {} } });
  });

  it('adds to a shipped entry, and stores only the addition', async () => {
    const { store } = await importer();
    const entry = { aliases: ['NVIDIA H200', 'hopper-2'], prices: { '2026-08': { rental: 3 } } };
    const [outcome] = (await applyEntries(store, [{ kind: 'gpu', key: 'h200', entry }])).entries;
    expect(outcome?.changed).toEqual({ aliases: ['hopper-2'], 'prices.2026-08.rental': 3 });
    expect(outcome?.entry).toMatchObject({ tdp_w: 700, prices: { '2026-08': { hyperscaler: 1.22, rental: 3 } } });
    await applyEntries(store, [{ kind: 'model', key: 'dsr1', entry: {} }]);
    expect(await ownOf(store)).toEqual({ gpus: { h200: entry } });
    await expect(removeEntry(store, 'model', 'dsr1')).rejects.toThrow(/ships with Pitwall/);
    await expect(removeEntry(store, 'gpu', 'h200', 'H200 SXM')).rejects.toThrow(/have not added/);
  });

  it('names lengths', async () => {
    const { store, results } = await withResults();
    const { resolved } = await applyEntries(store, [
      { kind: 'sequence', key: '2k4k', entry: {} },
      { kind: 'sequence', key: 'rag', entry: { isl: 3000, osl: 500 } },
    ]);
    expect([resolved, await results({ sequence: 'rag' })]).toMatchObject([1, [{ sequence: 'rag' }]]);
    expect(await results({ sequence: '3000/500' })).toMatchObject([{ sequence: 'rag' }]);
    expect((await loadRegistry(store)).lengthsNamed('8k/128')).toEqual({ isl: 8192, osl: 128 });
    expect(await ownOf(store)).toMatchObject({ sequences: { '2k4k': { isl: 2048, osl: 4096 } } });
  });

  it.each<[Change['kind'], string, object, string | RegExp]>([
    ['gpu', 'y1', { aliases: ['nvidia  H200'] }, 'already names the gpu h200'],
    ['gpu', 'y1', { aliases: ['xeno x900'] }, 'already names the gpu x900'],
    ['gpu', 'b200-nv', {}, 'already names the gpu b200'],
    ['gpu', 'h100', { runner_suffixes: ['pcie'] }, 'already names the gpu h100-pcie'],
    ['model', 'y1', { paths: ['openai/gpt-oss-120b'] }, 'already names the model gptoss120b'],
    ['model', 'y1', { prefixes: ['dsr1-fp4'] }, 'already names the model dsr1'],
    ['model', 'dsr1', { aliases: ['shape:mistral-7b'] }, 'random weights'],
    ['model', 'dsr1-fp8-distill', {}, /dsr1\. A prefix ends .* no precision in it\.$/],
    ['gpu', 'y1', { prices: { mine: { kw: 1600 } } }, 'must be in kilowatts'],
    ['framework', 'trtllm', {}, 'already names the framework trt'],
    ['sequence', 'chat', { isl: 1024, osl: 1024 }, 'lengths of the sequence 1k1k'],
    ['sequence', '2k2k', { isl: 2000 }, '2k2k means 2048 tokens in'],
    ['sequence', 'chat', { isl: 5 }, 'needs its lengths'],
    ['gpu', '__proto__', {}, 'is no key'],
    ['gpu', 'y1', { tdp_w: 0 }, 'In gpu y1, tdp_w must be above 0.'],
  ])('of the %s %s to %o is refused, with those beside it', async (kind, key, entry, reason) => {
    const { store } = await importer();
    await expect(applyEntries(store, [GPU, { kind, key, entry }])).rejects.toThrow(reason);
    expect(await ownOf(store)).toEqual({});
  });
});

describe('a registry file', () => {
  const fileOf = (content: unknown) => join(folderOf({ 'team.yaml': content }), 'team.yaml');

  it('is the same whatever the order of the changes, and reads back however it was saved', async () => {
    const [one, other] = [await importer(), await importer()];
    const more: Change = {
      kind: 'gpu',
      key: 'x900',
      entry: { tdp_w: 900, aliases: ['a'], prices: { '1a': { kw: 2 } } },
    };
    await applyEntries(one.store, [GPU, MODEL, more]);
    await applyEntries(other.store, [more, MODEL, GPU]);
    const yaml = registryYaml((await loadRegistry(one.store)).own);
    expect(registryYaml((await loadRegistry(other.store)).own)).toBe(yaml);

    for (const content of [
      `\ufeff${yaml.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\ufeff${yaml}`, 'utf16le'),
      yaml.replace(': 900', ': " 900"').replace('"3.10"', '3.10').replace('gpus:', 'GPUs:').replace('tdp_w', 'TDP_W'),
      JSON.stringify(await ownOf(one.store), null, '\t'),
    ]) {
      const { store } = await importer();
      await importRegistry(store, fileOf(content));
      expect(registryYaml((await loadRegistry(store)).own)).toBe(yaml);
    }
  });

  it('takes the place of everything only when asked to', async () => {
    const { store } = await importer();
    await applyEntries(store, [GPU, MODEL]);
    const file = fileOf('gpus:\n  x901:\n    aliases: Xeno X900\n');
    await expect(importRegistry(store, file)).rejects.toThrow('team.yaml:2: "xeno x900" already names the gpu x900');
    expect((await importRegistry(store, file, { replace: true, dryRun: true })).removed).toHaveLength(2);
    expect(await ownOf(store)).toHaveProperty('models');
    await importRegistry(store, file, { replace: true });
    expect(await ownOf(store)).toEqual({ gpus: { x901: { aliases: ['Xeno X900'] } } });
  });

  it.each([
    ['gpus:\n  a:\n  b:\n    prices:\n      mine: { kw: "1,5" }', ':5: In gpu b, prices.mine.kw must be a number'],
    ['gpus:\n  a:\n    tdp: 5', ':3: There is no field "tdp". Choose from label,'],
    ['gpus:\n  a:\n    prices: { __proto__: { kw: 1 } }', ':3: '],
    ['gpus:\n  a: {}\n  a: {}', ':3: "a" is given on line 2 too'],
    ['gpus:\n\ta: {}', ':2: YAML is indented with spaces'],
    ['gpus:\n  h200:\n    prices:\n      2026-08: { rental: null }', ':4: prices.2026-08.rental ships with Pitwall'],
    ['cards: {}', ':1: There is no section "cards"'],
    ['- a', ':1: This must be some of the sections'],
    ['', ':1: The file is empty'],
    [Buffer.from('gpus:\n  a:\n    label: é', 'latin1'), ':3: This is not UTF-8'],
    ['#'.repeat(300_000), ': A registry file may be at most 256 KiB'],
  ])('that is wrong is refused with its line: case %#', async (content, reason) => {
    const { store } = await importer();
    await expect(importRegistry(store, fileOf(content))).rejects.toThrow(`team.yaml${reason}`);
    expect(await ownOf(store)).toEqual({});
  });
});
