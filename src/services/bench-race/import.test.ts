import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMFY, checkout, HASH, machinesYaml, POLICY } from '../../../test/support/bench-race.ts';
import { machineWith } from '../../../test/support/cards.ts';
import { folderOf, importer } from '../../../test/support/importing.ts';
import { zipOf } from '../../../test/support/zips.ts';
import { listImports, undoImport } from '../../store/imports/imports.ts';
import { changeMember, deleteMember, noteSeen, type StoredMember, storedMembers } from '../../store/members.ts';
import { changePolicy, listCheckpoints, requiredModels } from '../../store/model-policy.ts';
import type { Store } from '../../store/schema.ts';

const GIB = 2 ** 30;
const NOTHING = { machines: [], required: [], checkpoints: [] };

const fileOf = (name: string, content: unknown) => join(folderOf({ [name]: content }), name);
const memberNamed = async (store: Store, name: string) =>
  (await storedMembers(store)).find((one) => one.name === name) as StoredMember;

async function setupOf(store: Store) {
  const members = (await storedMembers(store)).sort((a, b) => a.settings.position - b.settings.position);
  return {
    machines: members.map(({ name, settings }) => ({ name, ...settings })),
    required: await requiredModels(store),
    checkpoints: await listCheckpoints(store),
  };
}

test('a checkout gives its machines, policy, checkpoints and runs, and names the keys without effect', async () => {
  const { store, run } = await importer();
  const report = await run(folderOf(checkout()));
  expect(report).toMatchObject({ new: 1, rejected: [], skipped: [] });
  expect(report.missing).toEqual({});
  expect(await setupOf(store)).toMatchObject({
    machines: [
      {
        ...{ name: 'studio', label: 'Studio (M2 Ultra)', vendor: 'apple', notes: 'Under the desk', excluded: true },
        declared: { fields: { cores: 24, memory_bytes: 192 * GIB }, gpu: { unified: true, memory_bytes: 192 * GIB } },
      },
      {
        ...{ name: 'spark', address: 'http://spark.invalid:9001', excluded: false },
        declared: { gpu: { name: 'NVIDIA GB10', unified: false, memory_bytes: 64 * GIB, compute_capability: '12.1' } },
      },
    ],
    required: ['qwen3:8b', 'gemma3:27b-it-q8_0'],
    checkpoints: [
      { filename: 'plain.safetensors', label: null, sha256: null },
      { filename: 'turbo v2.safetensors', label: 'Turbo', sha256: HASH },
    ],
  });
  expect(report.setup?.without_effect.map(({ key }) => key)).toEqual([
    'comfyui.central_cache_path',
    'cpu_physical_cores',
    'gpu.pci_bus',
    'required.whisper',
  ]);
  expect(report.setup?.machines.map(({ warnings }) => warnings)).toEqual([
    [],
    [expect.stringMatching(/GB10 as 64.0 GiB and discrete, but the registry says 128 GiB and unified. It is obeyed/)],
  ]);
  expect(report.notes.join()).toMatch(/agent.yaml is an agent's own/);
  expect(JSON.stringify(report)).not.toContain('s3cret');
});

test('a zip, the central folder and the files one by one give the same', async () => {
  const whole = await importer();
  const folder = folderOf(checkout());
  await whole.run(folder);
  const zipped = Object.entries(checkout()).map(([path, content]) => [`bench-race/${path}`, content]);
  const config = (name: string) => join(folder, 'central/config', name);
  for (const sources of [
    [fileOf('backup.zip', await zipOf(Object.fromEntries(zipped)))],
    [join(folder, 'central')],
    ['comfyui.yaml', 'machines.example.yaml', 'machines.yaml', 'model_policy.yaml'].map(config),
    [config('machines.yaml'), fileOf('renamed.yml', POLICY), fileOf('comfyui.yaml.bak', COMFY)],
  ]) {
    const { store, run } = await importer();
    expect((await run(sources)).rejected).toEqual([]);
    expect(await setupOf(store)).toEqual(await setupOf(whole.store));
  }
});

test('an example is taken only when it is named alone', async () => {
  const { store, run } = await importer();
  const examples = Object.entries(checkout()).filter(([path]) => /example|\.py$/.test(path));
  expect((await run(folderOf(Object.fromEntries(examples)))).rejected[0]?.reason).toMatch(
    /holds bench-race's examples/,
  );
  await run(join(folderOf(checkout()), 'central/config/machines.example.yaml'));
  expect((await setupOf(store)).machines).toMatchObject([{ name: 'example' }]);
});

test('a file saved on Windows reads the same', async () => {
  const text = `\uFEFF${machinesYaml().replaceAll('\n', '\r\n')}`;
  const { run } = await importer();
  const machinesIn = async (content: unknown) =>
    (await run(fileOf('machines.yaml', content), { dryRun: true })).setup?.machines;
  const clean = await machinesIn(machinesYaml());
  expect(clean).toHaveLength(2);
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect(await machinesIn(Buffer.from(text, encoding))).toEqual(clean);
});

test('a dry run says what the import then does, a second changes nothing, and undoing takes it all back', async () => {
  const { store, run, results } = await importer();
  const folder = folderOf(checkout());
  const dry = await run(folder, { dryRun: true });
  expect(await setupOf(store)).toEqual(NOTHING);
  const first = await run(folder);
  expect(first.setup).toEqual(dry.setup);

  const after = await setupOf(store);
  for (const dryRun of [true, false]) {
    const { import_id, setup } = await run(folder, { dryRun });
    const entries = setup ? [...setup.machines, ...setup.models, ...setup.checkpoints] : [];
    expect([import_id, entries.map(({ status }) => status)]).toEqual([null, Array(6).fill('known')]);
  }
  expect(await setupOf(store)).toEqual(after);
  expect(await listImports(store)).toMatchObject([{ new: 1, settings: 6 }]);

  await undoImport(store, 'last');
  expect([await setupOf(store), await results()]).toEqual([NOTHING, []]);
  expect((await run(folder)).setup).toEqual(first.setup);
});

test("importing again takes the file's changes, and keeps the user's", async () => {
  const { store, run } = await importer();
  const folder = folderOf(checkout());
  const first = await run(folder);
  await changeMember(store, (await memberNamed(store, 'studio')).id, { label: 'Mine' });
  await deleteMember(store, (await memberNamed(store, 'spark')).id);
  await changePolicy(store, { unrequire: ['qwen3:8b'] });
  const edited = machinesYaml().replace('Studio (M2 Ultra)', 'Theirs').replace('Under the desk', 'On the shelf');
  writeFileSync(join(folder, 'central/config/machines.yaml'), edited);

  expect((await run(folder)).setup).toMatchObject({
    machines: [{ status: 'changed', warnings: [expect.stringMatching(/is kept.*: label/)] }, { status: 'removed' }],
    models: [{ status: 'removed' }, { status: 'known' }],
  });
  expect((await setupOf(store)).machines).toMatchObject([{ label: 'Mine', notes: 'On the shelf' }]);
  await expect(undoImport(store, first.import_id as string)).rejects.toThrow(/Undo/);
  await undoImport(store, 'last');
  expect((await setupOf(store)).machines).toMatchObject([{ label: 'Mine', notes: 'Under the desk' }]);
});

test('undoing keeps a machine that has been enrolled since, and a model that was required before', async () => {
  const { store, run } = await importer();
  await changePolicy(store, { require: ['Qwen3:8B'] });
  await run(folderOf(checkout()));
  const seen = { version: '1.0.0', machine: machineWith([]), declared: null, at: '2026-03-02T00:00:00Z', engines: [] };
  await noteSeen(store, (await memberNamed(store, 'spark')).id, seen);
  expect((await undoImport(store, 'last')).kept).toEqual(['spark']);
  expect(await setupOf(store)).toMatchObject({
    machines: [{ name: 'spark', address: 'http://spark.invalid:9001', declared: null }],
    required: ['Qwen3:8B'],
  });
});

test.each([
  ['label: Nameless', /Line 3: It has no machine_id/],
  ['machine_id: GOOD', /An earlier machine is called GOOD/],
  ['machine_id: all', /cannot be "all"/],
  ['{ machine_id: b, agent_base_url: "http://good.invalid:9001" }', /is the address of good/],
  ['{ machine_id: b, agent_base_url: "ftp://b.invalid" }', /http/],
  ['{ machine_id: b, cpu_cores: many }', /cpu_cores must be/],
  ['{ machine_id: b, gpu: { type: shared } }', /gpu.type must be unified or discrete/],
  ['{ machine_id: b, gpu: { vram_bytes: -1 } }', /gpu.vram_bytes must be/],
  ['{ machine_id: b, gpu: { cuda_compute: [12] } }', /must be like \[12, 0\]/],
])('the machine `%s` is rejected alone', async (entry, reason) => {
  const { store, run } = await importer();
  const text = `machines:\n- { machine_id: good, agent_base_url: "http://good.invalid:9001" }\n- ${entry}\n`;
  expect((await run(fileOf('machines.yaml', text))).rejected).toMatchObject([
    { row: 2, reason: expect.stringMatching(reason) },
  ]);
  expect((await setupOf(store)).machines).toMatchObject([{ name: 'good' }]);
});

test('a model or a checkpoint that names a path is rejected alone, and a misspelt key is named', async () => {
  const { store, run } = await importer();
  const urls = ['..%2F..%2Fx.safetensors', 'x.ckpt', 'x.safetensors | sha256:abc', 'good.safetensors'];
  const report = await run([
    fileOf('model_policy.yaml', 'required:\n  llm: [../x, good]\n  lmm: [other]\n'),
    fileOf('comfyui.yaml', { comfyui: { checkpoint_urls: urls.map((url) => `https://models.invalid/${url}`) } }),
  ]);
  expect(report.rejected.map(({ row }) => row)).toEqual([1, 1, 2, 3]);
  expect(report.setup?.without_effect).toMatchObject([
    { key: 'required.lmm', reason: expect.stringMatching(/mean llm/) },
  ]);
  expect(await setupOf(store)).toMatchObject({ required: ['good'], checkpoints: [{ filename: 'good.safetensors' }] });
});

test('a file that is too long, broken or empty says so', async () => {
  const { store, run } = await importer();
  const reasonFor = async (text: string) => (await run(fileOf('machines.yaml', text))).rejected[0]?.reason;
  expect(await reasonFor(machinesYaml() + '#'.repeat(300_000))).toMatch(/at most 256 KiB/);
  expect(await reasonFor('machines:\n\t- machine_id: a\n')).toMatch(/^Line 2: .*tab/);
  expect((await run(fileOf('model_policy.yaml', ''))).notes).toEqual([expect.stringMatching(/lists nothing/)]);
  expect(await setupOf(store)).toEqual(NOTHING);
});
