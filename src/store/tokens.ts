import { createHash, randomBytes } from 'node:crypto';
import type { Store, TokensTable } from './schema.ts';

export type Token = Omit<TokensTable, 'single_use'> & { single_use: boolean };

export type NewToken = Pick<Token, 'role'> &
  Partial<Pick<Token, 'label' | 'member_id' | 'parent_id' | 'single_use' | 'expires_at'>>;

/** A token is random and long, so a slow hash would add nothing. */
export const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

const tokenOf = (row: TokensTable): Token => ({ ...row, single_use: row.single_use === 1 });

/** The secret is returned once, and only its hash is kept. */
export async function createToken(store: Store, wanted: NewToken): Promise<{ token: Token; secret: string }> {
  const secret = `pw_${wanted.role}_${randomBytes(24).toString('hex')}`;
  const row = {
    id: randomBytes(4).toString('hex'),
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
export async function findToken(store: Store, secret: string): Promise<Token | null> {
  const row = await store.selectFrom('tokens').selectAll().where('hash', '=', hashOf(secret)).executeTakeFirst();
  return row ? tokenOf(row) : null;
}
