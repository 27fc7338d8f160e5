import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { onPostgres } from './database.ts';

function program(variable: string, ...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = [process.env[variable], ...names.flatMap((name) => folders.map((folder) => join(folder, name)))];
  return candidates.find((path) => path && existsSync(path));
}

const ifPresent = (path: string) => (existsSync(path) ? path : undefined);

/** Many containers, and some distributions, let no one make them. */
function namespaces() {
  const [unshare, ip] = [program('UNSHARE_BIN', 'unshare'), program('IP_BIN', 'ip') ?? ifPresent('/usr/sbin/ip')];
  if (!unshare || !ip || !program('NSENTER_BIN', 'nsenter')) return undefined;
  const trial = `${ip} link add name one type veth peer name two && ${ip} link add name switch type bridge`;
  return spawnSync(unshare, ['--user', '--map-root-user', '--net', 'sh', '-c', trial]).status === 0 ? ip : undefined;
}

/** Debian keeps the server's programs off the PATH, in a folder for each version. */
function postgres() {
  const versions = ifPresent('/usr/lib/postgresql') ? readdirSync('/usr/lib/postgresql') : [];
  const installed = versions
    .sort((a, b) => Number(b) - Number(a))
    .map((one) => `/usr/lib/postgresql/${one}/bin/postgres`);
  return program('POSTGRES_BIN', 'postgres') ?? installed.find(ifPresent);
}

/** Where its daemons are, with munge's. Its commands must be on the PATH. */
function slurmFolder() {
  const controller = program('SLURMCTLD_BIN', 'slurmctld') ?? ifPresent('/usr/sbin/slurmctld');
  const folder = controller && dirname(controller);
  const hasAll = folder && ['slurmd', 'munged'].every((name) => existsSync(join(folder, name)));
  // The daemons listen at whatever the host's name resolves to, which must therefore be loopback.
  const address = () => spawnSync('getent', ['ahostsv4', hostname()], { encoding: 'utf8' }).stdout ?? '';
  return hasAll && program('SBATCH_BIN', 'sbatch') && address().startsWith('127.') ? folder : undefined;
}

const finders = {
  postgres,
  netns: namespaces,
  ollama: () => program('OLLAMA_BIN', 'ollama'),
  'llama-server': () => program('LLAMA_SERVER_BIN', 'llama-server'),
  // The headless shell opens a page for a third of the work, having no windows to build.
  chromium: () => program('CHROMIUM_BIN', 'chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'),
  openssl: () => program('OPENSSL_BIN', 'openssl'),
  slurm: slurmFolder,
  nginx: () => program('NGINX_BIN', 'nginx'),
  systemd: () => program('SYSTEMD_ANALYZE_BIN', 'systemd-analyze'),
  actionlint: () => program('ACTIONLINT_BIN', 'actionlint'),
  promtool: () => program('PROMTOOL_BIN', 'promtool'),
  pwsh: () => program('PWSH_BIN', 'pwsh'),
  builtin: () => ifPresent(join(import.meta.dirname, '../../node_modules/node-llama-cpp')),
  data: () => ifPresent(join(import.meta.dirname, '../../../shared/data')),
  comfyui: () => process.env.COMFYUI_URL?.replace(/\/+$/, '') || undefined,
  'newest-node': () => program('NEWEST_NODE_BIN'),
};

export type Part = keyof typeof finders;

const isRequired = (name: string) => (process.env.PITWALL_REQUIRE ?? '').split(/[\s,]+/).includes(name);

/** The path of a real part. When it is absent, says so, or throws if PITWALL_REQUIRE names it. */
export function findPart(part: Part, consequence = 'Skipped') {
  // Browsers and engines have had their turn on SQLite.
  if (onPostgres() && part !== 'postgres' && part !== 'data') return undefined;
  const path = finders[part]();
  if (path) return path;
  if (isRequired(part)) throw new Error(`PITWALL_REQUIRE names ${part}, which was not found. See CONTRIBUTING.md.`);
  process.stderr.write(`${consequence} the tests that need ${part}, which is not available. See CONTRIBUTING.md.\n`);
  return undefined;
}
