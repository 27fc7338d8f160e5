// Compute and image runs out of a store, and into another.
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { folderOf, importer } from '../../../test/support/importing.ts';
import { MACHINE } from '../../../test/support/jobs.ts';
import { anImageRecord, aPicture } from '../../../test/support/pictures.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { parcelText } from '../../core/fleet/parcel.ts';
import type { Picture } from '../../core/image/picture.ts';
import type { RawResult } from '../../core/result.ts';
import { parseSpec } from '../../core/spec.ts';
import { assumedPlacement } from '../../jobs/placement.ts';
import { WHOLE_WORK } from '../../jobs/points.ts';
import { emptyResult } from '../../jobs/result.ts';
import { undoImport } from '../../store/imports/imports.ts';
import { streamPictures } from '../../store/pictures.ts';
import { deleteRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { beginRun, type Execute, recordRun } from '../record/record-run.ts';
import { exportPictures } from './export-pictures.ts';
import { exportRuns, nothingExported, runCsv, type Selection } from './export-run.ts';
import { readRunFile } from './run-file.ts';

const IMAGE = { kind: 'image', lanes: [{ engine: 'http://127.0.0.1:1', model: 'sd/v1.5.safetensors' }], repeat: 2 };
const COMPUTE = { kind: 'compute', lanes: [{}], n: 100, repeat: 2 };
const { signal } = new AbortController();

/** A run whose job makes these pictures, and then this result. */
async function record(store: Store, given: object, pictures: Picture[], fields: Partial<RawResult> = {}) {
  const spec = parseSpec(given);
  const lane = spec.lanes[0] as (typeof spec.lanes)[number];
  let raw: RawResult | undefined;
  const execute: Execute = async (order, emit) => {
    const setting = { index: 0, lane, facts: null, placement: assumedPlacement(lane.engine, MACHINE) };
    raw = { ...emptyResult(order, setting, WHOLE_WORK, null), status: 'ok', ...fields };
    for (const picture of pictures) await emit({ type: 'picture', lane: 0, picture });
    await emit({ type: 'result', result: raw });
  };
  const { run } = await recordRun(await beginRun(store, spec, MACHINE), { store, execute, signal, onEvent() {} });
  return { run, result: raw as RawResult };
}

async function textOf(pieces: AsyncIterable<string>) {
  let text = '';
  for await (const piece of pieces) text += piece;
  return text;
}

const exported = (store: Store, selection: Selection = {}) => textOf(exportRuns(store, selection, nothingExported()));
const fileWith = (content: unknown) => join(folderOf({ 'runs.json': content }), 'runs.json');

async function picturesIn(store: Store) {
  const all: Picture[] = [];
  for await (const one of streamPictures(store, await store.selectFrom('results').select('id').execute())) {
    all.push({ position: one.position, media_type: one.media_type, data: one.bytes.toString('base64') });
  }
  return all;
}

it('carries large pictures byte for byte, once however often, and deletes them with their run', async () => {
  const [from, to] = [await importer(), await importer()];
  const pictures = [aPicture(0, 2 ** 22), aPicture(1)];
  const { run } = await record(from.store, IMAGE, pictures);
  const file = fileWith(await exported(from.store));
  await to.run(file, { dryRun: true });
  expect(await picturesIn(to.store)).toEqual([]);
  expect(await to.run(file)).toMatchObject({ new: 1, rejected: [] });
  expect(await to.run(file)).toMatchObject({ new: 0, duplicate: 1 });
  // A failure would otherwise print megabytes.
  expect(JSON.stringify(await picturesIn(to.store)) === JSON.stringify(pictures)).toBe(true);
  expect((await readRunFile(file)).run).toEqual(run);
  await deleteRun(to.store, run);
  expect(await to.store.selectFrom('pictures').select('position').execute()).toEqual([]);
});

it('stores no result when one of its pictures cannot be stored', async () => {
  const { store, results } = await importer();
  const { run } = await record(store, IMAGE, [aPicture(0), aPicture(0)]);
  expect(run.status).toBe('failed');
  expect([await results(), await store.selectFrom('pictures').selectAll().execute()]).toEqual([[], []]);
});

it('leaves a damaged picture out, adds it from a sound copy, and undoes each import by itself', async () => {
  const [from, to] = [await importer(), await importer()];
  const pictures = [aPicture(0), aPicture(1)];
  await record(from.store, IMAGE, pictures);
  const sound = await exported(from.store);
  await to.run(fileWith(await exported(from.store, { withoutRequests: true })));
  expect(await picturesIn(to.store)).toEqual([]);
  const { notes } = await to.run(fileWith(sound.replace(pictures[1]?.data as string, btoa('<html>'))));
  expect(notes).toEqual([expect.stringContaining('is not a whole image/png')]);
  await to.run(fileWith(sound));
  for (const left of [2, 1, 0]) {
    expect(await picturesIn(to.store)).toEqual(pictures.slice(0, left));
    expect(await to.results()).toHaveLength(1);
    await undoImport(to.store, 'last');
  }
  expect(await to.results()).toEqual([]);
});

it("puts an outbox file's result and pictures in the place of a stand-in, until that is undone", async () => {
  const { store, run: importFrom, results } = await importer();
  const lost = { status: 'failed' as const, error: 'The link was lost.', details: { stand_in: true } };
  const { run, result: standIn } = await record(store, IMAGE, [], lost);
  const result = { ...standIn, status: 'ok' as const, error: null, details: {}, metrics: { images: 2 } };
  const pictures = [aPicture(0), aPicture(1)];
  const parcel = { run, result, period: { from: 0, to: 1 }, spans: [], samples: [], records: [], pictures };
  await importFrom(fileWith(await textOf(parcelText(parcel))));
  expect(await results()).toMatchObject([{ id: result.id, status: 'ok' }]);
  expect(await picturesIn(store)).toEqual(pictures);
  await undoImport(store, 'last');
  expect(await results()).toMatchObject([lost]);
  expect(await picturesIn(store)).toEqual([]);
});

it.each([{ details: { images: [{ position: 'first' }] } }, { details: { torch: {} } }, { kind: 'compute' }])(
  'rejects an image result with %j, which its page would read',
  async (fields) => {
    const [from, to] = [await importer(), await importer()];
    await record(from.store, IMAGE, [aPicture(0)], fields as Partial<RawResult>);
    const file = fileWith(await exported(from.store));
    const [field = ''] = Object.keys(fields);
    expect(await to.run(file)).toMatchObject({ new: 0, rejected: [{ reason: expect.stringContaining(`(${field}`) }] });
    await expect(readRunFile(file)).rejects.toThrow(`results.0.${field}`);
  },
);

it('writes pictures as files, under names that stay in their folder', async () => {
  const [{ store }, folder, picture] = [await importer(), tempFolder(), aPicture(1)];
  const { run } = await record(store, IMAGE, [picture], { machine: '../a:b' });
  const files = (await exportPictures(store, {}, folder, signal)).map(({ file }) => file);
  expect(files.map((file) => relative(folder, file))).toEqual([join(run.id, '0-_a_b-v1_5-001.png')]);
  expect(readFileSync(files[0] as string, 'base64')).toBe(picture.data);
  await expect(exportPictures(store, {}, files[0] as string, signal)).rejects.toThrow('Name a folder');
});

it('gives CSV a row for each repeat or image, one for a failure, and one for each result of a mix', async () => {
  const [{ store }, other] = [await importer(), await importer()];
  const counted = { metrics: { primes: 25, threads: 2 }, details: { repeats_ms: [50, 100], checked: 'known' } };
  const compute = await record(store, COMPUTE, [], counted);
  const image = await record(store, IMAGE, [], { details: { images: [anImageRecord(0), anImageRecord(1)] } });
  const failed = await record(store, IMAGE, [], { status: 'failed', error: '=1', details: { error_class: 'oom' } });
  const rowsOf = async (...made: (typeof image)[]) =>
    parse(await textOf(runCsv(store, ...made.map(({ run }) => run))), { columns: true });
  expect(await rowsOf(compute)).toMatchObject([
    { n: '100', threads: '2', primes: '25', checked: 'known', repeat: '0', elapsed_ms: '50', primes_per_s: '500' },
    { repeat: '1', elapsed_ms: '100', primes_per_s: '250' },
  ]);
  expect(await rowsOf(image, failed)).toMatchObject([
    { checkpoint: 'sd/v1.5.safetensors', width: '512', position: '0', sample_ms: '400', load_ms: '' },
    { position: '1' },
    { status: 'failed', error: "'=1", error_class: 'oom', total_ms: '' },
  ]);
  expect(await rowsOf(compute, image)).toMatchObject([{ kind: 'compute', primes: '25' }, { kind: 'image' }]);
  expect(await other.run(fileWith(await exported(store)))).toMatchObject({ new: 3, rejected: [] });
  expect(await textOf(runCsv(other.store, compute.run))).toBe(await textOf(runCsv(store, compute.run)));
});
