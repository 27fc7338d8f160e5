import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { formatBytes } from '../../core/format.ts';
import { parseJson } from '../../core/json.ts';
import { oneLine } from '../../core/text.ts';
import { field } from './json.ts';
import { ProtocolError } from './response.ts';

/** The most characters in one message of a stream, or in a whole reply that is not one. */
export const MESSAGE_LIMIT = 2 ** 24;

/** A reply other than 2xx. */
export class StatusError extends PitwallError {
  readonly status: number;
  /** What the engine itself said. */
  readonly said: string;
  /** The start of the reply, for reading and never for showing: no secret has been taken out. */
  readonly body: string;

  constructor(address: string, status: number, body: string, hadKey: boolean) {
    const said = errorText(parseJson(body) ?? titleOf(body) ?? body);
    const refused = status === 401 || status === 403;
    const remedy = remedyFor(status, said, hadKey);
    super(
      refused ? 'unauthorized' : 'engine',
      `${address} answered ${status}${said ? `: ${sentence(said)}` : '.'} ${remedy}`,
    );
    this.status = status;
    this.said = said;
    this.body = body;
  }
}

/** A proxy's error page says it all in its title. */
const titleOf = (page: string): string | undefined => /<title>(?:\d{3} )?([^<]+)<\/title>/i.exec(page)?.[1];

function remedyFor(status: number, said: string, hadKey: boolean): string {
  if (status === 401 || status === 403) {
    return hadKey
      ? 'It refused the API key: check OPENAI_API_KEY, or the one that you passed.'
      : 'It wants an API key: set OPENAI_API_KEY, which is sent to an engine whose address you give. `race` and `sweep` also take --header.';
  }
  if (status >= 300 && status < 400) return 'Redirects are not followed: give the final address.';
  if (/context|too long|maximum.*length/i.test(said)) return 'Shorten the workload, or give the engine more context.';
  if (/chat template/i.test(said)) return 'Try --api completions.';
  if (status === 404) return "Check the model's name and the engine's address.";
  if (status === 502 || status === 504) return 'A proxy could not get an answer from the engine: see the logs of both.';
  if (status === 429 || status === 503) return 'It is busy or still loading: wait, or lower the concurrency.';
  return "See the engine's log.";
}

const sentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`);

/** The message inside any of the shapes that engines give their errors. */
function errorText(value: unknown): string {
  if (typeof value === 'string') return oneLine(value, 300);
  const inner = field(value, 'error') ?? field(value, 'message') ?? field(value, 'detail');
  return errorText(inner ?? JSON.stringify(value));
}

export function streamError(address: string, value: unknown): PitwallError {
  return new PitwallError(
    'engine',
    `${address} failed mid-stream: ${sentence(errorText(value))} See the engine's log.`,
  );
}

export function unfinishedError(address: string): PitwallError {
  return new PitwallError(
    'engine',
    `${address} closed the stream before finishing its reply. The engine may have died: see its log.`,
  );
}

export function tooLongError(address: string, limit: number): PitwallError {
  const size = formatBytes(limit).replace(/\.0+ /, ' ');
  return new PitwallError('engine', `${address} sent a message of over ${size}. Check that it is an inference engine.`);
}

export function compressedError(address: string, encoding: string): PitwallError {
  return new PitwallError(
    'engine',
    `${address} compressed its reply (${oneLine(encoding, 20)}) though asked not to, which holds tokens back. ` +
      'Turn compression off in it, or in the proxy in front of it.',
  );
}

export function transportError(address: string, error: unknown, connected: boolean): PitwallError {
  const code = systemCode(error) ?? '';
  const unreachable = (message: string): PitwallError => new PitwallError('unreachable', message, { cause: error });
  if (code === 'EMFILE')
    return unreachable('Pitwall ran out of open files. Raise `ulimit -n`, or lower the concurrency.');
  if (code === 'ECONNREFUSED') {
    return unreachable(`Cannot reach ${address}: the connection was refused. Start the engine, or check the address.`);
  }
  if (/CERT|UNABLE_TO_VERIFY|SELF_SIGNED/.test(code)) {
    return unreachable(
      `The certificate of ${address} was not accepted (${oneLine(messageOf(error))}). ` +
        'To trust a private one, name its file with --ca, or in NODE_EXTRA_CA_CERTS.',
    );
  }
  if (error instanceof ProtocolError) {
    return unreachable(
      `${address} does not speak that protocol: ${error.message}. Check the port, and whether it is http or https.`,
    );
  }
  if (code.startsWith('ERR_SSL') && !connected) {
    return unreachable(`${address} does not speak that protocol. Check the port, and whether it is http or https.`);
  }
  if (connected) return unfinishedError(address);
  return unreachable(
    `Cannot reach ${address} (${code || oneLine(messageOf(error))}). Check the address and the network.`,
  );
}

export function unknownModelError(address: string, model: string, remedy: string): PitwallError {
  return new PitwallError('unknown_model', `${address} has no model named "${model}". ${remedy}`);
}
