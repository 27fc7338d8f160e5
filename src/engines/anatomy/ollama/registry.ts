// A model that has not been pulled: its manifest from the registry, and then the start of its weights.
import { interceptors } from 'undici';
import { isLoopback } from '../../../core/address.ts';
import { PitwallError, systemCode } from '../../../core/errors.ts';
import type { Anatomy } from '../../../core/fit/anatomy.ts';
import { DEFAULT_HOST, type OllamaName, shortName } from '../../../core/ollama-name.ts';
import type { Response } from '../../download.ts';
import { discard, downloadAgent, MAX_REDIRECTS, requestBytes } from '../../download.ts';
import { isOffline } from '../../huggingface/local.ts';
import { rangesOf, STALL_MS } from '../ranges.ts';
import { readJson } from '../repository.ts';
import { MAX_MANIFEST_BYTES, manifestAnatomy } from './manifest.ts';

function baseOf({ scheme, host }: OllamaName): URL {
  const mirror = host.toLowerCase() === DEFAULT_HOST ? process.env.PITWALL_OLLAMA_REGISTRY : undefined;
  const usual = isLoopback(host.replace(/:\d+$/, '')) ? 'http' : 'https';
  const text = `${(mirror || `${scheme ?? usual}://${host}`).replace(/\/+$/, '')}/`;
  if (/^https?:\/\/[^@?#]+$/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new PitwallError(
    'usage',
    mirror
      ? 'PITWALL_OLLAMA_REGISTRY is not a plain address. Set it to one such as https://mirror.example, or unset it.'
      : `${host} is not a registry's host. Write the name like host:port/namespace/model:tag.`,
  );
}

function refusal(host: string, name: string, status: number): PitwallError {
  if (status === 404) {
    return new PitwallError(
      'unknown_model',
      `${name} is not on this machine, and ${host} has no such model. Check its name and tag.`,
    );
  }
  if (status === 401 || status === 403) {
    return new PitwallError(
      'unauthorized',
      `${host} refused ${name} (HTTP ${status}): it is private or misspelt, or this network blocks it. Check the name, or pull it first.`,
    );
  }
  return new PitwallError('download', `${host} answered HTTP ${status} for ${name}. Try again later, or use --size.`);
}

export async function readRegistryAnatomy(parsed: OllamaName, signal: AbortSignal): Promise<Anatomy> {
  const name = shortName(parsed);
  const base = baseOf(parsed);
  if (isOffline(base)) {
    throw new PitwallError(
      'unknown_model',
      `${name} is not on this machine, and HF_HUB_OFFLINE keeps Pitwall from asking ${base.host}. Check the name, unset it, or use --size.`,
    );
  }
  const agent = downloadAgent(STALL_MS);
  // Nothing secret is sent, so a redirect may lead anywhere.
  const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: MAX_REDIRECTS }));
  const fail = (error: unknown): never => {
    signal.throwIfAborted();
    if (error instanceof PitwallError) throw error;
    throw new PitwallError(
      'download',
      `${name} is not on this machine, and the connection to ${base.host} failed (${systemCode(error) ?? 'no reply'}). Check the name and the network, or use --size.`,
    );
  };
  const get = async (path: string, headers: Record<string, string>): Promise<Response> => {
    const url = new URL(`v2/${parsed.namespace}/${parsed.model}/${path}`, base);
    const response = await requestBytes(url, { dispatcher, signal, headers }).catch(fail);
    if (response.statusCode === 200 || response.statusCode === 206) return response;
    discard(response);
    throw refusal(base.host, name, response.statusCode);
  };
  try {
    const { body } = await get(`manifests/${parsed.tag}`, {
      accept: 'application/vnd.docker.distribution.manifest.v2+json',
    });
    const manifest = await readJson(
      body,
      `What ${base.host} sent as the manifest of ${name}`,
      MAX_MANIFEST_BYTES,
    ).catch(fail);
    const anatomy = await manifestAnatomy(name, manifest, ({ digest, size }) =>
      rangesOf({
        name,
        size,
        fail,
        request: (from, last) => get(`blobs/${digest}`, { range: `bytes=${from}-${last}` }),
      }),
    );
    return {
      ...anatomy,
      notes: [...anatomy.notes, `It has not been pulled, so its header was read from ${base.host}.`],
    };
  } finally {
    await agent.destroy();
  }
}
