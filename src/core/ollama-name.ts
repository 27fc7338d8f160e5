// Ollama's names: `[[scheme://]host/][namespace/]model[:tag]`.
import { PitwallError } from './errors.ts';

export const DEFAULT_HOST = 'registry.ollama.ai';

const PART = String.raw`\w[\w.-]{0,79}`;
const NAME = new RegExp(
  String.raw`^(?:(?:(?:(https?)://)?(\w[\w.:-]{0,349})/)?(\w[\w-]{0,79})/)?(${PART})(?::(${PART}))?$`,
);

export interface OllamaName {
  scheme: string | null;
  host: string;
  namespace: string;
  model: string;
  tag: string;
}

/** Null when Ollama would not take it. The address of a model's page on ollama.com names that model. */
export function parseOllamaName(written: string): OllamaName | null {
  const name = written.replace(/^(https?:\/\/)?(www\.)?ollama\.com\//i, '');
  const [, scheme, host = DEFAULT_HOST, namespace = 'library', model, tag = 'latest'] = NAME.exec(name) ?? [];
  return model === undefined ? null : { scheme: scheme ?? null, host, namespace, model, tag };
}

/** As `ollama list` shows it. */
export function shortName({ host, namespace, model, tag }: OllamaName): string {
  if (host.toLowerCase() !== DEFAULT_HOST) return `${host}/${namespace}/${model}:${tag}`;
  return `${namespace.toLowerCase() === 'library' ? '' : `${namespace}/`}${model}:${tag}`;
}

export function isCloud({ tag }: OllamaName): boolean {
  return /(^|-)cloud$/i.test(tag);
}

export function cloudError(name: string): PitwallError {
  return new PitwallError(
    'bad_model',
    `${name} is a cloud model: it runs on another machine, and takes no memory on this one. Name a tag that can be pulled.`,
  );
}
