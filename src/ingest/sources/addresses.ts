// What the user means by a source's text. This loads no network library.
import { unescaped } from '../../core/address.ts';
import { PitwallError } from '../../core/errors.ts';
import { BACKUP_BUCKET } from './artifacts.ts';

export const REPO = /^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/;

export interface RunAddress {
  id: string;
  /** Null for a bare id. */
  repo: string | null;
  hostname: string | null;
  attempt: number | null;
}

export function webAddress(text: string): URL | null {
  const full = /^(www\.)?github\.com\//i.test(text) ? `https://${text}` : text;
  return /^https?:\/\//i.test(full) && URL.canParse(full) ? new URL(full) : null;
}

export function runAddress(text: string): RunAddress | null {
  if (/^\d{1,18}$/.test(text)) return { id: text, repo: null, hostname: null, attempt: null };
  const url = webAddress(text);
  const [, repo, id, attempt] =
    /\/([^/]+\/[^/]+)\/actions\/runs\/(\d+)(?:\/attempts\/(\d+))?(?:\/|$)/.exec(url?.pathname ?? '') ?? [];
  if (!url || id === undefined || repo === undefined || !REPO.test(repo)) return null;
  return { id, repo, hostname: url.hostname, attempt: attempt === undefined ? null : Number(attempt) };
}

const BUCKET_HOSTS =
  /^(storage\.googleapis\.com|storage\.cloud\.google\.com|console\.cloud\.google\.com\/storage\/browser)\//;

/** Another bucket's https address may be signed, so it is left to be downloaded as it is. */
export function bucketAddress(text: string): { bucket: string; prefix: string } | null {
  const [, bucket, prefix = ''] = /^gs:\/\/([\w.-]+)(?:\/(.*))?$/is.exec(text) ?? [];
  if (bucket !== undefined) return { bucket, prefix };
  const url = webAddress(text);
  if (url === null) return null;
  const place = `${url.hostname}${url.pathname}`.replace(
    `${BACKUP_BUCKET}.storage.googleapis.com/`,
    `storage.googleapis.com/${BACKUP_BUCKET}/`,
  );
  const [name, ...rest] = place.replace(BUCKET_HOSTS, '').split('/');
  if (!BUCKET_HOSTS.test(place) || name !== BACKUP_BUCKET) return null;
  return { bucket: BACKUP_BUCKET, prefix: unescaped(rest.join('/')) };
}

/** The parameters of InferenceX's routes. Any other may be a key or a signature. */
const HARMLESS = ['model', 'isl', 'osl', 'benchmarkType', 'date', 'exact'];

/** An address as it is reported and stored. */
export function shown(url: URL): string {
  const kept = url.pathname.includes('/api/v1/')
    ? [...url.searchParams].filter(([name]) => HARMLESS.includes(name))
    : [];
  return `${url.origin}${url.pathname}${kept.length > 0 ? `?${new URLSearchParams(kept)}` : ''}`;
}

/** The address in a variable, ending in a slash. It is not repeated, since it may hold a password. */
export function addressIn(variable: string, fallback: string, scheme = ''): URL {
  const text = process.env[variable]?.trim() || fallback;
  const url = webAddress(`${text.includes('://') ? '' : scheme}${text.replace(/\/+$/, '')}/`);
  if (url !== null) return url;
  throw new PitwallError('usage', `${variable} is not an address. Set it to one such as ${fallback}, or unset it.`);
}

export const PUBLIC_SITE = 'https://inferencex.semianalysis.com';

/** What `inferencex` stands for. */
export const inferenceXSite = (): URL => addressIn('PITWALL_INFERENCEX_URL', PUBLIC_SITE);

/** An address may carry a password or a signature. */
export function withoutSecrets(source: string): string {
  if (!/^[a-z][a-z\d+.-]*:\/\//i.test(source)) return source;
  // Either a password holds the ? or a query holds the @, so no part of it is safe.
  if (/[?#].*@/s.test(source)) return source.replace(/\/\/.*/s, '//…');
  return source.replace(/(?<=\/\/).*@/s, '').replace(/[?#].*$/s, '');
}
