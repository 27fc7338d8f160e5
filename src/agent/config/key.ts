// An engine's API key. The file says only where it is, so that the file can be shared.
import { createReadStream } from 'node:fs';
import { systemCode } from '../../core/errors.ts';
import { headOf } from '../../machine/decode.ts';
import { pathIn } from '../../services/plan/options.ts';
import type { Fields } from '../../services/plan/reader.ts';
import type { ConfigReader } from './reader.ts';

const LONGEST = 4096;

export async function readKey(
  reader: ConfigReader,
  { api_key: written, api_key_env: variable, api_key_file: file }: Fields<'api_key' | 'api_key_env' | 'api_key_file'>,
): Promise<string | null> {
  if (written)
    reader.refuse(written, `${written.key} would keep a secret in this file. Use api_key_env or api_key_file.`);
  if (variable && file) reader.refuse(file, `${file.key} gives a second key. Keep it or api_key_env.`);
  const pair = variable ?? file;
  const source = pair && (variable ? reader.literal(pair) : reader.text(pair));
  if (!pair || source === undefined) return null;
  // The name is not repeated, in case it is the key itself.
  const refuse = (problem: string): null => reader.refuse(pair, `${pair.key} ${problem}.`) ?? null;
  let key: string;
  if (variable) key = Object.hasOwn(process.env, source) ? (process.env[source] ?? '') : '';
  else {
    try {
      key = await headOf(createReadStream(pathIn(reader.folder, source)), LONGEST + 1);
    } catch (error) {
      return refuse(`cannot be read (${systemCode(error)}). Check the path, which starts from this file's folder`);
    }
  }
  if (key.trim() === '') {
    return refuse(
      variable ? 'must be the name of a variable that is set for the agent' : 'is empty. Put the key in it',
    );
  }
  const isPlain = key.length <= LONGEST && /^[!-~]+$/.test(key.trim());
  return isPlain ? key.trim() : refuse('must lead to the key alone, on one line. Copy it again');
}
