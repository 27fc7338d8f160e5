import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { contentsOf, essenceOf, homeOfFormat, keptFormats, postgresOfFormat } from '../../test/support/kept-stores.ts';
import { findPart } from '../../test/support/parts.ts';
import { postgresUrl } from '../../test/support/postgres.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { runExportSchema } from '../core/api.ts';
import { exportRun } from '../services/runs/export-run.ts';
import { FORMAT } from './formats.ts';
import { type Location, parseLocation } from './location.ts';
import { openAt } from './open.ts';
import { streamResults } from './results.ts';
import { everyRun } from './runs.ts';
import { checkStore } from './upkeep/check.ts';
import { load } from './upkeep/load.ts';

/** Opens it as a command would, and reads all of it. */
async function readBack(location: Location) {
  const store = await openAt(location);
  onTestFinished(() => store.destroy());
  const results: string[] = [];
  for await (const result of streamResults(store, {})) results.push(essenceOf(result));
  for await (const run of everyRun(store)) {
    let text = '';
    for await (const piece of exportRun(store, run)) text += piece;
    runExportSchema.parse(JSON.parse(text));
  }
  const { rows, problems, format } = await checkStore(location);
  expect([problems, format]).toEqual([[], FORMAT]);
  return { results, rows: Object.fromEntries(Object.entries(rows).filter(([, count]) => count > 0)) };
}

it('keeps a store of every earlier format, as test/stores/write.test.ts writes them', () => {
  expect(keptFormats().slice(0, FORMAT - 1)).toEqual(Array.from({ length: FORMAT - 1 }, (_, at) => at + 1));
});

describe.each(keptFormats())('a store of format %i', (format) => {
  it('opens with every value that it had, and reads back what the release that wrote it did', async () => {
    const { location, expected } = homeOfFormat(format);
    const before = await contentsOf(location);
    expect(await readBack(location)).toEqual(expected);
    const after = await contentsOf(location);
    // The second migration fills in a spec's defaults.
    for (const run of [before, after].flatMap(({ runs = [] }) => runs)) run.spec = JSON.parse(run.spec as string);
    expect(after).toMatchObject(before);
  });

  it.skipIf(!findPart('postgres'))('is the same copied to PostgreSQL and back, or migrated there', async () => {
    const { location, expected } = homeOfFormat(format);
    const [there, back] = [parseLocation(await postgresUrl()), parseLocation(join(tempFolder(), 'back.db'))];
    await load(location, there, { mayReplace: false, home: null });
    await load(there, back, { mayReplace: false, home: null });
    expect(await readBack(there)).toEqual(expected);
    await (await openAt(location)).destroy();
    expect(await contentsOf(back)).toEqual(await contentsOf(location));

    const old = await postgresOfFormat(format, await postgresUrl());
    vi.stubEnv('PITWALL_HOME', old.home);
    await (await openAt(old.location)).destroy();
    expect(await contentsOf(old.location)).toEqual(await contentsOf(location));
  });
});
