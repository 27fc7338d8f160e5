// `npm run docs`
import { writeFileSync } from 'node:fs';
import { packagePath } from '../../src/machine/paths.ts';
import { GENERATED } from './pages.ts';

for (const [path, generate] of Object.entries(GENERATED)) {
  writeFileSync(packagePath(path), await generate());
  console.log(`Wrote ${path}`);
}
