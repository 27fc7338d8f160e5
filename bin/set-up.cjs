// The rest of a pasted install, once its release is on the disk: enrol, make the `pitwall` command, add the engine.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ENGINE = 'node-llama-cpp';
const IS_WINDOWS = process.platform === 'win32';

const say = (line) => console.error(line);
const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), 'utf8'));
const remove = (folder) => fs.rmSync(folder, { recursive: true, force: true });

/** The agent makes its own credential and keeps it in a private file. Only the single-use token passes through here. */
function enrol({ hub, pin, token }, release) {
  const args = ['agent', '--hub', hub, ...(pin ? ['--pin', pin] : []), '--enrol-only'];
  const { status } = spawnSync(process.execPath, [path.join(release, 'bin', 'pitwall.js'), ...args], {
    env: { ...process.env, PITWALL_TOKEN: token },
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) throw new Error('This machine was not enrolled.');
}

function writeLauncher(root, release) {
  const launcher = path.join(root, 'bin', 'pitwall');
  const entry = `../releases/${path.basename(release)}/bin/pitwall.js`;
  fs.mkdirSync(path.dirname(launcher), { recursive: true });
  // Or a package.json in the home folder would decide how the launcher is read.
  fs.writeFileSync(path.join(root, 'package.json'), '{ "private": true }\n');
  fs.writeFileSync(`${launcher}.partial`, `#!/usr/bin/env node\nimport('${entry}');\n`, { mode: 0o755 });
  fs.renameSync(`${launcher}.partial`, launcher);
  if (IS_WINDOWS) fs.writeFileSync(`${launcher}.cmd`, '@node "%~dp0pitwall" %*\r\n');
  return IS_WINDOWS ? `${launcher}.cmd` : launcher;
}

/** The one before this stays, since an agent may still be running from it. */
function dropOldReleases(release) {
  const releases = path.dirname(release);
  fs.utimesSync(release, new Date(), new Date());
  const newestFirst = fs
    .readdirSync(releases)
    .map((name) => path.join(releases, name))
    .filter((folder) => /^[0-9a-f]{16}$/.test(path.basename(folder)) && folder !== release)
    .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const folder of newestFirst.slice(1)) remove(folder);
}

function npm(cwd, args, options) {
  // On Windows npm is a batch file, which only a shell can run. No argument here comes from outside the package.
  const [command, rest] = IS_WINDOWS ? [['npm', ...args].join(' '), []] : ['npm', args];
  return spawnSync(command, rest, { cwd, shell: IS_WINDOWS, stdio: 'ignore', ...options }).status === 0;
}

/** npm takes the versions and checksums of the engine's own dependencies from the hub's lock file. */
function fetchEngine(folder, release, version) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies: { [ENGINE]: version } }));
  fs.copyFileSync(path.join(release, 'dist', 'lock.json'), path.join(folder, 'package-lock.json'));
  // Asked first, since an install with no registry in reach takes minutes to give up.
  const ask = ['view', `${ENGINE}@${version}`, 'version', '--fetch-retries=0', '--prefer-online'];
  if (!npm(folder, ask, { timeout: 20_000 })) return 'npm is missing or cannot reach its registry';
  say('Fetching the built-in engine, which takes up to 800 MB. A paste made without it skips this.');
  const flags = ['--prefix=.', '--global=false', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  return npm(folder, ['install', ...flags, '--loglevel=error'], { stdio: ['ignore', 2, 2] }) ? null : 'npm failed';
}

/** It goes above the releases, where each of them finds it, so that an update does not fetch it again. */
function addEngine(root, release) {
  const version = readJson(release, 'package.json').optionalDependencies[ENGINE];
  const modules = path.join(root, 'node_modules');
  const manifest = path.join(modules, ENGINE, 'package.json');
  if (fs.existsSync(manifest) && readJson(manifest).version === version) return;
  const partial = path.join(root, 'engine.partial');
  remove(partial);
  const problem = fetchEngine(partial, release, version);
  if (problem) {
    say(`The built-in engine was left out: ${problem}. Other engines work without it, and a later paste adds it.`);
  } else {
    remove(modules);
    fs.renameSync(path.join(partial, 'node_modules'), modules);
  }
  remove(partial);
}

module.exports = function setUp(paste, root, release) {
  // Before the engine, whose download could outlast the token.
  enrol(paste, release);
  const launcher = writeLauncher(root, release);
  dropOldReleases(release);
  if (paste.builtin !== false) addEngine(root, release);
  say(`Pitwall ${readJson(release, 'package.json').version} is installed. To start its agent again later, run:`);
  const word = /^[\w./:\\-]+$/.test(launcher) ? launcher : `${IS_WINDOWS ? '& ' : ''}"${launcher}"`;
  say(`  ${word} agent`);
};
