import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import type { OpenOptions } from '../engine.ts';
import { builtinEngine } from './builtin.ts';
import { findPackage } from './package.ts';

vi.mock('./package.ts', { spy: true });

it('says how to add the missing package, before it writes anything', async () => {
  const home = tempFolder();
  vi.stubEnv('PITWALL_HOME', home);
  const missing = findPackage(join(tempFolder(), 'elsewhere.js'));
  expect(missing.problem).toMatch(/npm install .*node-llama-cpp@3\.21\.1/);
  vi.mocked(findPackage).mockReturnValue(missing);
  const { signal } = new AbortController();
  expect(await builtinEngine().describe(signal)).toMatchObject({ address: 'builtin', ...missing });
  const opening = builtinEngine().open('shape:smollm2-135m', { signal, streams: 1 } as OpenOptions);
  await expect(opening).rejects.toMatchObject({ code: 'missing_package', message: missing.problem });
  expect(readdirSync(home)).toEqual([]);
});
