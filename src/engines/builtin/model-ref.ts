import { startsAsGguf } from '../gguf/files.ts';

/** Whether the name is one that only the built-in engine takes, rather than a server's name for a model. */
export function isBuiltinModel(name: string): boolean {
  if (/^(shape|hf):/i.test(name)) return true;
  return /\.gguf$/i.test(name) || startsAsGguf(name);
}
