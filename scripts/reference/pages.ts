import { cliReference } from './cli.ts';
import { httpReference } from './http.ts';

/** The pages of the manual that are written from the code. */
export const GENERATED: Record<string, () => Promise<string>> = {
  'docs/cli.md': cliReference,
  'docs/http-api.md': httpReference,
};
