import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import { packagePath } from '../../machine/paths.ts';
import { pack } from './pack.ts';

const INSTALLER = packagePath('bin', 'install.cjs');
const ODD_NAMES = [`bin/${'deep/'.repeat(25)}a.js`, `bin/${'n'.repeat(120)}.js`, 'bin/größe.js'];

const needing = (...names: string[]) => ({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])) });

/** As npm leaves it in a project: its dependencies are above it, and `shared` comes in two versions. */
function aProject() {
  const project = tempFolder();
  const files: Record<string, string | object> = {
    'pitwall/package.json': { files: ['bin'], ...needing('left', 'shared'), optionalDependencies: { engine: '*' } },
    'pitwall/LICENSE': 'MIT',
    'pitwall/notes.txt': 'Not among its files',
    'pitwall/bin/install.cjs': readFileSync(INSTALLER, 'utf8'),
    'pitwall/bin/set-up.cjs': 'module.exports = () => {};',
    'pitwall/bin/pitwall.js': "console.log(require('left'), require('shared'));",
    'pitwall/bin/pitwall.js.map': '{}',
    ...Object.fromEntries(ODD_NAMES.map((name) => [`pitwall/${name}`, name])),
    'left/package.json': needing('shared'),
    'left/index.js': "module.exports = require('shared');",
    'left/node_modules/shared/package.json': needing('left'),
    'left/node_modules/shared/index.js': 'module.exports = 1;',
    'shared/package.json': {},
    'shared/index.js': 'module.exports = 2;',
    'engine/package.json': {},
  };
  for (const [name, content] of Object.entries(files)) {
    const path = join(project, 'node_modules', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
  return join(project, 'node_modules', 'pitwall');
}

it('makes a package that installs itself, with each dependency at the version that it had', async () => {
  const [folder, home] = [tempFolder(), tempFolder()];
  const sha256 = await pack(aProject(), folder);
  const bytes = readFileSync(join(folder, `${sha256}.tgz`));
  expect(createHash('sha256').update(bytes).digest('hex')).toBe(sha256);
  const tar = gunzipSync(bytes);
  expect(tar.toString('utf8', 512, tar.indexOf(0, 512))).toBe(readFileSync(INSTALLER, 'utf8'));

  createRequire(import.meta.url)(INSTALLER)({ sha256 }, tar, home);
  const release = join(home, 'releases', sha256.slice(0, 16));
  expect(execFileSync(process.execPath, [join(release, 'bin/pitwall.js')], { encoding: 'utf8' })).toBe('1 2\n');
  for (const name of ODD_NAMES) expect(readFileSync(join(release, name), 'utf8')).toBe(name);
  expect(readdirSync(release, { recursive: true }).join()).not.toMatch(/notes|engine|\.map/);
});

it('has a hash that follows the files, and not their place or date', async () => {
  const [one, other] = [aProject(), aProject()];
  utimesSync(join(other, 'LICENSE'), 1, 1);
  const sha256 = await pack(one, tempFolder());
  expect(await pack(other, tempFolder())).toBe(sha256);
  writeFileSync(join(other, '../shared/index.js'), 'module.exports = 3;');
  expect(await pack(other, tempFolder())).not.toBe(sha256);
});

it('names a dependency that has gone, and leaves nothing behind', async () => {
  const [root, folder] = [aProject(), tempFolder()];
  rmSync(join(root, '../left'), { recursive: true });
  await expect(pack(root, folder)).rejects.toThrow("The hub's install lacks left");
  expect(readdirSync(folder)).toEqual([]);
});
