// When a hub dials, neither side knows who is at the other end. Each proves that it knows the hash of the agent's
// secret, which is what a hub stores, before that secret is sent.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { PitwallError } from '../../core/errors.ts';
import { CHALLENGE, PROVE } from '../../core/fleet/protocol.ts';
import { answer, dispatchTo } from './caller.ts';
import type { Peer } from './peer.ts';
import type { Side } from './wire.ts';

/** The channel of a connection whose TLS ends at a proxy. */
export const PROXIED = '';

/** What only the two ends of one TLS session know. It is part of each proof, so none can be passed on by a go-between. */
export function channelOf(stream: Socket): string {
  if (!(stream instanceof TLSSocket)) return PROXIED;
  return stream.exportKeyingMaterial(32, 'EXPORTER-pitwall-link', Buffer.from('1')).toString('hex');
}

interface Exchange {
  channel: string;
  hubNonce: string;
  agentNonce: string;
}

const nonce = (): string => randomBytes(32).toString('hex');

const proofOf = (side: Side, key: string, { channel, hubNonce, agentNonce }: Exchange): string =>
  createHmac('sha256', key).update([side, channel, hubNonce, agentNonce].join('\n')).digest('hex');

const isSame = (a: string, b: string): boolean => timingSafeEqual(Buffer.from(a), Buffer.from(b));

/**
 * The hub's side. Gives its own proof, for `PROVE`, or null when the agent holds none of the secrets that `keys` are the
 * hashes of.
 */
export async function challenge(peer: Peer, keys: readonly string[], channels: string[]): Promise<string | null> {
  const hubNonce = nonce();
  const { nonce: agentNonce, proofs } = await peer.call(CHALLENGE, { nonce: hubNonce });
  for (const channel of channels) {
    const exchange = { channel, hubNonce, agentNonce };
    const key = keys.find((one) => proofs.some((proof) => isSame(proof, proofOf('agent', one, exchange))));
    if (key) return proofOf('hub', key, exchange);
  }
  return null;
}

/** The agent's side. Gives whether the caller proved itself, in its one try, or null if it never sent a challenge. */
export function meetChallenge(peer: Peer, keys: readonly string[], channel: string): Promise<boolean | null> {
  return new Promise((resolve) => {
    let exchange: Exchange | null = null;
    const proving = answer(PROVE, ({ proof }) => {
      peer.dispatch = dispatchTo([], undefined);
      const isProven = keys.some((key) => exchange && isSame(proof, proofOf('hub', key, exchange)));
      resolve(isProven);
      if (!isProven) throw new PitwallError('unauthorized', 'That proof is wrong.');
      return null;
    });
    const challenged = answer(CHALLENGE, ({ nonce: hubNonce }) => {
      const ours = { channel, hubNonce, agentNonce: nonce() };
      exchange = ours;
      peer.dispatch = dispatchTo([proving], undefined);
      return { nonce: ours.agentNonce, proofs: keys.map((key) => proofOf('agent', key, ours)) };
    });
    peer.dispatch = dispatchTo([challenged], undefined);
    void peer.closed.then(() => resolve(exchange && false));
  });
}
