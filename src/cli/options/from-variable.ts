import type { Option } from 'commander';

/** The variable stands in for the flag. An empty one, as Compose and CI give for one that was never set, does not. */
export function orVariable(option: Option, name: string): Option {
  if (process.env[name]?.trim() === '') delete process.env[name];
  return option.env(name);
}
