// The ways of naming a model on Hugging Face.
import { unescaped } from '../../core/address.ts';
import { PitwallError } from '../../core/errors.ts';
import { isRepoName, parseReference, type Reference } from '../huggingface/reference.ts';

export interface HubName extends Reference {
  /** How it was written, up to the repository: `hf:` is the built-in engine's way, and `hf.co/` is Ollama's. */
  prefix: 'hf:' | 'hf.co/' | '';
  revision: string;
  /** The file or folder of the repository that an address points at. */
  within: string | null;
}

const HOST = /^(https?:\/\/)?(?:www\.)?(?:hf\.co|huggingface\.co)\//i;
const ADDRESS = /^([^/]+\/[^/]+)(?:\/(?:blob|resolve|tree|raw)\/([^/]+)(?:\/(.+))?)?$/;

function plain(name: string, prefix: HubName['prefix']): HubName {
  const reference = isRepoName(name) ? { repo: name, wanted: null } : parseReference(`hf:${name}`);
  const wanted = reference.wanted?.toLowerCase() === 'latest' ? null : reference.wanted;
  return { ...reference, wanted, prefix, revision: 'main', within: null };
}

/** Null unless the name says that it is Hugging Face's. */
export function explicitHubName(model: string): HubName | null {
  if (/^hf:/i.test(model)) return plain(model.slice(3).replace(/^\/\//, ''), 'hf:');
  const [host, scheme] = HOST.exec(model) ?? [];
  if (host === undefined) return null;
  // A query may hold a signature, and is never repeated.
  const [, repo, revision = 'main', within] =
    ADDRESS.exec(model.slice(host.length).replace(/\/?([?#].*)?$/s, '')) ?? [];
  if (repo === undefined || /^\.*$/.test(unescaped(revision))) {
    throw new PitwallError(
      'usage',
      "That address is not a model's page or file on Hugging Face. Write it like https://huggingface.co/owner/repo.",
    );
  }
  return {
    ...plain(repo, scheme ? '' : 'hf.co/'),
    revision: unescaped(revision),
    within: within ? unescaped(within) : null,
  };
}

/** `owner/repo[:quant]`, which may as well be a model in Ollama's registry. */
export function bareHubName(model: string): HubName | null {
  const [repo = '', wanted, ...more] = model.split(':');
  const fits = repo.includes('/') && isRepoName(repo) && /^\w[\w.+-]*$/.test(wanted ?? 'none') && more.length === 0;
  return fits ? plain(model, '') : null;
}
