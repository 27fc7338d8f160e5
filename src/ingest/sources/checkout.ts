// A bench-race checkout holds a few of its user's files among its own sources, environments and model caches.

/** Whether a folder holds this path, written with `/`. */
export type Holds = (path: string) => boolean;

const CONFIGS = ['machines', 'model_policy', 'comfyui'].flatMap((name) => [
  `config/${name}.yaml`,
  `config/${name}.example.yaml`,
]);
const ITS_OWN =
  /^(\..*|assets|backends|bin|deploy|docs|logs|run|scripts|shared|tests|venv|__pycache__|node_modules|.*\.egg-info)$/s;
/** What its user may have put beside it. */
const DATA = /\.(jsonl?|ndjson|csv|tsv|zip|gz)$|^(machines|model_policy|comfyui|agent)\.ya?ml$/i;

function isCentral(name: string, holds: Holds): boolean {
  const hasCode = holds('app.py') && holds('fit_util.py');
  return hasCode || (name === 'central' && CONFIGS.some(holds));
}

/** A folder's path ends in `/`. */
function isWantedInCentral(path: string): boolean {
  return /^config\/([^/]*\.ya?ml|machine_state\.json)?$|^runs\/([^/]*\.json)?$/i.test(path);
}

function isWantedInRoot(path: string): boolean {
  const [top = '', ...below] = path.split('/');
  if (top === 'central') return true;
  if (top === 'agent') return /^agent\/(config\/(agent\.ya?ml)?)?$/i.test(path);
  if (ITS_OWN.test(top) || below.some((name) => name.startsWith('.'))) return false;
  return below.length > 0 || DATA.test(top);
}

/** For a checkout or its `central` folder, which paths in it are worth reading. Null for any other folder. */
export function wantedIn(name: string, holds: Holds): ((path: string) => boolean) | null {
  if (isCentral(name, holds)) return isWantedInCentral;
  return isCentral('central', (path) => holds(`central/${path}`)) ? isWantedInRoot : null;
}

/** Those that lead to a path, from the top, which is ''. A checkout is never deeper in an archive than this. */
function foldersOf(path: string): string[] {
  const names = path.split('/', 16);
  return names.map((_, depth) =>
    names
      .slice(0, depth)
      .map((name) => `${name}/`)
      .join(''),
  );
}

/** The same for the files of an archive, of which only the names are known. */
export function wantedAmong(paths: ReadonlySet<string>, archive: string): (path: string) => boolean {
  const marks = [...paths].flatMap((path) => /^(|.*\/)(fit_util\.py|config\/[^/]+)$/s.exec(path)?.[1] ?? []);
  const folders = new Set(marks.flatMap((folder) => [folder, folder.replace(/[^/]*\/$/, '')]));
  const rules = new Map(
    [...folders].map((folder) => [
      folder,
      wantedIn(folder.split('/').at(-2) ?? archive, (path) => paths.has(folder + path)),
    ]),
  );
  const environments = new Set([...paths].flatMap((path) => /^(.*\/)pyvenv\.cfg$/s.exec(path)?.[1] ?? []));
  return (path) =>
    foldersOf(path).every((folder) => {
      const inside = path.slice(folder.length);
      const isWanted = rules.get(folder);
      return !isWanted || (isWanted(inside) && !foldersOf(inside).some((below) => environments.has(folder + below)));
    });
}
