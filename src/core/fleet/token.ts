// Tokens as people see them: how one is written, and how it is listed.
import { z } from 'zod';

export const ROLES = ['agent', 'read', 'admin'] as const;

export const tokenViewSchema = z.object({
  id: z.string(),
  role: z.enum(ROLES),
  label: z.string().nullable(),
  machine: z.string().nullable().describe('The only machine that it is good for'),
  parent_id: z.string().nullable().describe("The token that was exchanged for this one, a machine's own credential"),
  single_use: z.boolean(),
  status: z.enum(['active', 'revoked', 'expired', 'used']),
  created_at: z.string(),
  expires_at: z.string().nullable(),
  used_at: z.string().nullable().describe('When it last enrolled a machine'),
  revoked_at: z.string().nullable(),
});

export const tokenRequestSchema = z.strictObject({
  role: z.enum(ROLES, 'must be agent, read or admin'),
  label: z.string().trim().min(1, 'cannot be empty').max(100, 'may have at most 100 characters').optional(),
  expires_in_s: z
    .number()
    .int()
    .min(1)
    .max(3650 * 86_400)
    .optional()
    .describe('Without it, it lasts until revoked'),
  once: z.boolean().optional().describe('An agent token that enrols only one machine'),
});

export const tokenCreatedSchema = tokenViewSchema.extend({ token: z.string() });

export type TokenRequest = z.infer<typeof tokenRequestSchema>;
export type TokenCreated = z.infer<typeof tokenCreatedSchema>;
export type Role = (typeof ROLES)[number];
export type TokenView = z.infer<typeof tokenViewSchema>;

/** A token may end in the pin of its hub's own certificate, so that one string says whom to trust and who is asking. */
export function splitToken(written: string): { secret: string; pin: string | null } {
  const text = written.trim();
  const [, secret, pin] = /^(pw_[a-z]+_[0-9a-f]+)_([0-9a-f]{64})$/.exec(text) ?? [];
  return { secret: secret ?? text, pin: pin ?? null };
}

export const withPin = (secret: string, pin: string | null): string => (pin ? `${secret}_${pin}` : secret);
