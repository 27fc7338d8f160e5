// Each way in which a token can be wrong, in words that say what to do.
import { PitwallError } from '../core/errors.ts';
import type { Role } from '../core/fleet/token.ts';
import type { Token } from '../store/tokens.ts';

export type Reason = 'missing' | 'unknown' | 'revoked' | 'expired' | 'used' | 'wrong_role' | 'rate_limited';

export class Refusal extends PitwallError {
  readonly reason: Reason;
  /** In seconds, when it is rate-limited. */
  readonly retryAfter: number | null;

  constructor(reason: Reason, message: string, retryAfter: number | null = null) {
    super(reason === 'rate_limited' ? reason : reason === 'wrong_role' ? 'forbidden' : 'unauthorized', message);
    this.reason = reason;
    this.retryAfter = retryAfter;
  }
}

const minuteOf = (time: string | null): string => `${time?.slice(0, 16).replace('T', ' ')} UTC`;
const create = (role: Role): string => `\`pitwall token create --role ${role}\``;
const anyOf = (role: Role): string => `${role === 'read' ? 'a' : 'an'} ${role} token`;

export function missing(): Refusal {
  const remedy = 'Open the link that `pitwall up` printed, or send a token as Authorization: Bearer.';
  return new Refusal('missing', `You are not signed in. ${remedy}`);
}

export function unknown(): Refusal {
  const remedy = 'Check that it was copied whole and is for this hub, or make one there with `pitwall token create`.';
  return new Refusal('unknown', `That token is wrong: it is unknown to this hub. ${remedy}`);
}

export function spent(token: Token, reason: 'revoked' | 'expired' | 'used'): Refusal {
  const subject = token.parent_id ? `This machine's credential (token ${token.id})` : `That token (${token.id})`;
  const problem = {
    revoked: `was revoked at ${minuteOf(token.revoked_at)}`,
    expired: `expired at ${minuteOf(token.expires_at)}`,
    used: `works only once, and was already used at ${minuteOf(token.used_at)}`,
  }[reason];
  // "Add machine" would make it another machine, without this one's name and settings.
  const enrol = token.parent_id
    ? 'Get a new command on the hub, with `pitwall machines enrol NAME`, or `pitwall machines add` if it was removed.'
    : `Enrol with a new one, from "Add machine" on the hub's page or ${create('agent')}.`;
  const remedy = token.role === 'agent' ? enrol : `Make a new one on the hub with ${create(token.role)}.`;
  return new Refusal(reason, `${subject} ${problem}. ${remedy}`);
}

export function wrongRole(has: Role, needs: Role): Refusal {
  const problem = `That token has the wrong role: it is ${anyOf(has)}, and this needs ${anyOf(needs)}.`;
  return new Refusal('wrong_role', `${problem} Make one on the hub with ${create(needs)}.`);
}

export function tooMany(seconds: number): Refusal {
  const message = `Too many tries with a wrong token. Use a right one, or try again in ${seconds} s.`;
  return new Refusal('rate_limited', message, seconds);
}
