// Installs and builds whatever is missing or stale. `start`, `test` and `prepare` call it directly,
// because npm skips `pre` scripts under ignore-scripts. It runs before anything is installed, so it
// is plain JavaScript with no dependencies.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const at = (...parts) => join(root, ...parts);
const readJson = (path) => JSON.parse(readFileSync(at(path), 'utf8'));

function run(what, command, args, options = {}) {
  // Standard output is left to Pitwall, so that `npm start -s -- … --json` stays one document.
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status === 0) return;
  console.error(`${what} failed${error ? `: ${error.message}` : ''}. Fix the cause above and run it again.`);
  process.exit(1);
}

function isInstalled() {
  const { packages } = readJson('package-lock.json');
  return Object.entries(packages).every(([path, locked]) => {
    if (path === '') return true;
    const manifest = join(path, 'package.json');
    return existsSync(at(manifest)) ? readJson(manifest).version === locked.version : locked.optional === true;
  });
}

function install() {
  console.error('Installing dependencies…');
  // The explicit flags undo what NODE_ENV=production or an outer `npm install --global` passes down.
  const args = [
    'ci',
    '--include=dev',
    '--include=optional',
    '--ignore-scripts',
    '--global=false',
    '--location=project',
  ];
  args.push('--dry-run=false', '--no-audit', '--no-fund', '--loglevel=error');
  run('Installing dependencies', 'npm', args, { shell: process.platform === 'win32' });
}

function sourceFiles(folder) {
  return readdirSync(at(folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return sourceFiles(path);
    return /\.test\.tsx?$/.test(path) ? [] : [path];
  });
}

function sourceHash() {
  const hash = createHash('sha256');
  const files = ['package-lock.json', 'tsconfig.json', 'vite.config.ts', ...sourceFiles('src').sort()];
  files.push('scripts/vite-plugins.ts', 'scripts/vite-programs.ts', ...sourceFiles('registry').sort());
  for (const file of files) hash.update(file).update(readFileSync(at(file)));
  return hash.digest('hex');
}

function build() {
  console.error('Building…');
  rmSync(at('dist'), { recursive: true, force: true });
  const options = { env: { ...process.env, NODE_ENV: 'production' } };
  const tool = (path, ...args) => run('The build', process.execPath, [at('node_modules', path), ...args], options);
  tool('vite/bin/vite.js', 'build', '--ssr', '--logLevel', 'warn');
  tool('vite/bin/vite.js', 'build', '--logLevel', 'warn');
  run('The build', process.execPath, [at('scripts', 'compile-registry.js')], options);
  // npm leaves the lock file out of a tarball, and a hub passes it on to the machines that it enrols.
  copyFileSync(at('package-lock.json'), at('dist', 'lock.json'));
}

if (!isInstalled()) install();

const stamp = at('dist', '.source-hash');
const hash = sourceHash();
if (process.argv.includes('--rebuild') || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== hash) {
  build();
  writeFileSync(stamp, hash);
}
