import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { workflowOf } from '../../../test/support/images.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { readWorkflow } from '../../services/lanes/workflow-file.ts';
import { imageFields, toSeed, toSize } from './image.ts';

it('reads a size and a seed', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(), fc.constantFrom('x', 'X', ' × '), (width, height, by) => {
      expect(toSize(`${width}${by}${height}`)).toEqual({ width, height });
    }),
  );
  expect(toSize('768')).toEqual({ width: 768, height: 768 });
  expect(() => toSize('512x')).toThrow(/like 512x768/);
  expect(['Random', '-1', '0', 'any'].map(toSeed)).toEqual(['random', 'random', 0, Number.NaN]);
});

it('lets --scheduler overrule the name of a sampler, and no option change a workflow in silence', () => {
  const fields = imageFields({ sampler: 'DPM++ 2M Karras', scheduler: 'simple', seed: 'random' }, null);
  expect(fields).toMatchObject({ sampler: 'dpmpp_2m', scheduler: 'simple', seed: null });
  expect(() => imageFields({ steps: 4 }, workflowOf())).toThrow('--steps cannot be used with --workflow');
  expect(() => imageFields({ checkpoint: ['a'] }, { 9: workflowOf()[9] })).toThrow(/none or several/);
});

it('says why a file is no workflow, without quoting it', async () => {
  const folder = tempFolder();
  const read = (content: string | Buffer) => {
    writeFileSync(join(folder, 'w.json'), content);
    return readWorkflow(join(folder, 'w.json'));
  };
  await expect(read('{"api_key": hush}')).rejects.toThrow(/w\.json is not JSON\. In ComfyUI/);
  await expect(read(Buffer.from('\x89PNG\r\n', 'latin1'))).rejects.toThrow(/is not JSON/);
  await expect(read('{"nodes": []}')).rejects.toThrow(/editor/);
  await expect(read(' '.repeat(2 ** 23))).rejects.toThrow(/at most 256 KiB/);
  await expect(readWorkflow(folder)).rejects.toThrow(/is a folder/);
});
