import { createHash, randomBytes } from 'node:crypto';
import { splitToken, type TokenView } from '../core/fleet/token.ts';
import type { Store, TokensTable } from './schema.ts';

export type Token = Omit<TokensTable, 'single_use'> & { single_use: boolean };

export type NewToken = Pick<Token, 'role'> &
  Partial<Pick<Token, 'label' | 'member_id' | 'parent_id' | 'single_use' | 'expires_at'>>;

/** The secret is known once, and only its hash is kept. */
export interface Issued {
  token: Token;
  secret: string;
}

/** A token is random and long, so a slow hash would add nothing. */
export const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

const tokenOf = (row: TokensTable): Token => ({ ...row, single_use: row.single_use === 1 });

export function statusOf(token: Token): TokenView['status'] {
  if (token.revoked_at) return 'revoked';
  if (token.single_use && token.used_at) return 'used';
  return token.expires_at && Date.parse(token.expires_at) <= Date.now() ? 'expired' : 'active';
}

export async function createToken(
  store: Store,
  wanted: NewToken,
  secret = `pw_${wanted.role}_${randomBytes(24).toString('hex')}`,
): Promise<Issued> {
  const row = {
    id: randomBytes(5).toString('hex'),
    hash: hashOf(secret),
    role: wanted.role,
    label: wanted.label ?? null,
    member_id: wanted.member_id ?? null,
    parent_id: wanted.parent_id ?? null,
    single_use: Number(wanted.single_use ?? false),
    created_at: new Date().toISOString(),
    expires_at: wanted.expires_at ?? null,
    used_at: null,
    revoked_at: null,
  };
  await store.insertInto('tokens').values(row).execute();
  return { token: tokenOf(row), secret };
}

/** Whether or not it is still good. */
export async function findToken(store: Store, written: string): Promise<Token | null> {
  const { secret } = splitToken(written);
  const row = await store.selectFrom('tokens').selectAll().where('hash', '=', hashOf(secret)).executeTakeFirst();
  return row ? tokenOf(row) : null;
}

/** Oldest first: all of them, or those with these ids. */
export async function storedTokens(store: Store, ids?: readonly string[]): Promise<Token[]> {
  const all = store.selectFrom('tokens').selectAll().orderBy('created_at').orderBy('id');
  return (await (ids ? all.where('id', 'in', ids) : all).execute()).map(tokenOf);
}

export async function markUsed(store: Store, id: string): Promise<void> {
  await store.updateTable('tokens').set({ used_at: new Date().toISOString() }).where('id', '=', id).execute();
}

async function revoke(store: Store, columns: ('id' | 'parent_id' | 'member_id')[], id: string): Promise<Token[]> {
  const rows = await store
    .updateTable('tokens')
    .set({ revoked_at: new Date().toISOString() })
    .where('revoked_at', 'is', null)
    .where((where) => where.or(columns.map((column) => where(column, '=', id))))
    .returningAll()
    .execute();
  return rows.map(tokenOf);
}

/** With the credentials that it was exchanged for. Gives those that had not been revoked before. */
export const revokeToken = (store: Store, id: string): Promise<Token[]> => revoke(store, ['id', 'parent_id'], id);

/** A machine's credentials, and the tokens that could enrol as it. */
export const revokeTokensOf = (store: Store, memberId: string): Promise<Token[]> =>
  revoke(store, ['member_id'], memberId);
