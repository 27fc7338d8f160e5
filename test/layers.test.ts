import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

it('the linter enforces the order of folders that the architecture gives', () => {
  const architecture = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8');
  const layers = [...architecture.matchAll(/^\| `(\w+)\/` \|/gm)].map((match) => match[1] as string);
  expect(layers.slice(0, 2)).toEqual(['core', 'machine']);

  const folder = tempFolder();
  for (const file of ['biome.json', '.gitignore']) copyFileSync(join(ROOT, file), join(folder, file));
  const forbidden: string[] = [];
  for (const [depth, from] of layers.entries()) {
    mkdirSync(join(folder, 'src', from, 'nested'), { recursive: true });
    const imports = {
      ...Object.fromEntries(layers.filter((to) => to !== from).map((to) => [to, `../../${to}/deep/file.ts`])),
      sql: 'kysely',
      node: 'node:fs',
    };
    for (const [to, specifier] of Object.entries(imports)) {
      const path = `src/${from}/nested/${to}.ts`;
      writeFileSync(join(folder, path), `import { thing } from '${specifier}';\n\nthing();\n`);
      const special: Record<string, boolean> = { sql: from !== 'store', node: from === 'core' || from === 'web' };
      if (special[to] ?? (from === 'web' ? to !== 'core' : layers.indexOf(to) > depth)) forbidden.push(path);
    }
  }

  const biome = [
    join(ROOT, 'node_modules/@biomejs/biome/bin/biome'),
    'lint',
    '--reporter=github',
    '--max-diagnostics=none',
    'src',
  ];
  const { stdout } = spawnSync(process.execPath, biome, { cwd: folder, encoding: 'utf8' });
  const refused = [...stdout.matchAll(/(?:noRestrictedImports|noNodejsModules),file=.*?(src\/[^,]+)/g)].map(
    (match) => match[1],
  );
  expect(refused.sort()).toEqual(forbidden.sort());
});
