// Which of the secrets in a greeting counts.
import { PitwallError } from '../../core/errors.ts';
import type { Hello } from '../../core/fleet/protocol.ts';
import type { Store } from '../../store/schema.ts';
import { findToken, statusOf, type Token } from '../../store/tokens.ts';
import type { Gate } from '../gate.ts';
import { Refusal } from '../refusal.ts';

/** At least one of `token` and `held` is there. */
export interface Papers {
  /** To be exchanged. */
  token: Token | null;
  /** A good credential. */
  held: Token | null;
  /** The credential that the agent proposed is, or is about to be, its own. */
  isNext: boolean;
}

const notACredential = (): PitwallError =>
  new PitwallError('unauthorized', "This hub does not know this machine's credential. Enrol again with --token.");

/** Throws the gate's refusal. */
export async function papersOf(hello: Hello, from: string, store: Store, gate: Gate): Promise<Papers> {
  const { credential, next, token } = hello;
  async function byCredential(secret: string | null): Promise<Papers> {
    const held = await gate.admitAgent(secret ?? '', from).catch((error: unknown) => {
      throw error instanceof Refusal && error.reason === 'unknown' ? notACredential() : error;
    });
    if (held.parent_id === null) throw notACredential();
    return { token: null, held, isNext: secret === next };
  }

  // The exchange was made, and its reply lost.
  if (next !== null && (await findToken(store, next))) return byCredential(next);
  if (token === null || next === null) return byCredential(credential);

  const found = credential === null ? null : await findToken(store, credential);
  const held = found?.parent_id && statusOf(found) === 'active' ? found : null;
  try {
    const brought = await gate.admitAgent(token, from);
    if (brought.parent_id === null) return { token: brought, held, isNext: true };
    throw new PitwallError(
      'forbidden',
      "That token is a machine's own credential, and enrols no other. Make one with `pitwall token create --role agent`.",
    );
  } catch (error) {
    // An earlier command line, run again on a machine that is enrolled.
    const isStale = error instanceof Refusal && (error.reason === 'used' || error.reason === 'expired');
    if (held && isStale) return { token: null, held, isNext: false };
    throw error;
  }
}
