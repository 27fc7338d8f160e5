// What a user adds to requests, split into what may be stored and what may only be sent.
import { readFile, stat } from 'node:fs/promises';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { maskSecrets } from '../../core/secrets.ts';
import type { TextSpec } from '../../core/spec.ts';
import type { Extras } from '../../jobs/job.ts';
import { certificatesIn } from '../../machine/tls/certificates.ts';

export interface WrittenExtras {
  /** Each as `Name: value`. */
  headers?: readonly string[];
  /** The path of a certificate file. */
  ca?: string;
  extraBody?: Record<string, unknown>;
}

/** These frame the message, so another value would break it. */
const OWN_HEADERS = ['content-length', 'transfer-encoding', 'connection', 'upgrade', 'expect', 'accept-encoding'];
const CA_LIMIT = 2 ** 22;

const refuse = (message: string): PitwallError => new PitwallError('usage', message);

/** No error repeats what was written, which may be a secret. */
function parseHeader(written: string): [string, string] {
  const [, name, value = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/s.exec(written) ?? [];
  if (!name) throw refuse("A header needs a name and a colon. Write it like 'X-Team: blue'.");
  if (OWN_HEADERS.includes(name.toLowerCase())) throw refuse(`Pitwall sets the header ${name} itself. Leave it out.`);
  if (/[^\t -~]/.test(value.trim())) {
    throw refuse(`The header ${name} holds a character that HTTP cannot carry. Use one line of ASCII.`);
  }
  return [name.toLowerCase(), value.trim()];
}

function parseHeaders(written: readonly string[]): Record<string, string> {
  const headers = written.map(parseHeader);
  const twice = headers.find(([name], index) => headers.findIndex(([other]) => other === name) < index);
  if (twice) throw refuse(`The header ${twice[0]} is given twice. Give it once, with commas between its values.`);
  return Object.fromEntries(headers);
}

async function readCa(path: string): Promise<string> {
  let bytes: Buffer;
  try {
    const found = await stat(path);
    if (found.size > CA_LIMIT || found.isCharacterDevice()) throw new Error('it is over 4 MiB');
    bytes = await readFile(path);
  } catch (error) {
    const why = systemCode(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw refuse(`Cannot read the certificate ${path}: ${why}. Check the path.`);
  }
  try {
    return certificatesIn(bytes).join('');
  } catch {
    throw refuse(`${path} holds no certificate. Give the authority's certificate, in PEM or DER, and not a key.`);
  }
}

/** `extras` travel beside the spec, and `fields` go into it. */
export async function readExtras({ headers = [], ca, extraBody }: WrittenExtras): Promise<{
  extras: Extras;
  fields: Pick<TextSpec, 'header_names' | 'extra_body'>;
}> {
  const extras = {
    headers: parseHeaders(headers),
    ca: ca === undefined ? null : await readCa(ca),
    body: extraBody && Object.keys(extraBody).length > 0 ? extraBody : null,
  };
  const fields = { header_names: Object.keys(extras.headers), extra_body: extras.body && maskSecrets(extras.body) };
  return { extras, fields };
}
