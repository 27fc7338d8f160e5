import { expect, it } from 'vitest';
import { importer } from '../../../test/support/importing.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { runsPage } from './read-runs.ts';

it('ends a page with the run that brings it to enough results, and goes on from there', async () => {
  const { store, home } = await importer();
  for (const count of [1, 2, 0, 3, 1]) await storeRun(home, aSweep(), Array(count).fill({}));
  async function pages(mostResults?: number) {
    const found: number[][] = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = await runsPage(store, { limit: 4, cursor }, mostResults);
      found.push([]);
      for await (const some of page.runs) found.at(-1)?.push(...some.map(({ results }) => results.length));
      cursor = page.next;
    }
    return found;
  }
  expect(await pages()).toEqual([[1, 3, 0, 2], [1]]);
  expect(await pages(2)).toEqual([[1, 3], [0, 2], [1]]);
});
