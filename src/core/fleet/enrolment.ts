// An invitation to one machine: a single-use token, and the command that carries it.
import { z } from 'zod';

export const enrolmentRequestSchema = z.strictObject({
  machine: z.string().max(200).optional().describe('The id or name that it enrols as. Without it, a new machine'),
  builtin: z.boolean().default(true).describe('Whether the command asks npm for the built-in engine'),
});

export const enrolmentSchema = z.object({
  id: z.string().describe("Its token's"),
  machine: z.string().nullable().describe('The name that it enrols as'),
  expires_at: z.string(),
  token: z.string().describe('Single-use'),
  sha256: z.string().describe('Of the package, which is at /install/{sha256}'),
  pin: z.string().nullable().describe("The SHA-256 of the hub's certificate, where no authority vouches for that"),
  urls: z.array(z.string()).describe("The hub's addresses, the likeliest first"),
  loopback: z.boolean().describe("Only the hub's own machine can reach those"),
  sh: z.string().describe('The command, for the first address'),
  powershell: z.string(),
  listening: z.string().nullable().describe('For a machine with an address, the command by which the hub dials it'),
});

export const enrolmentReplySchema = z.object({ enrolment: enrolmentSchema });

export const arrivalSchema = z.object({
  status: z.enum(['waiting', 'enrolled', 'online', 'expired', 'revoked']),
  machine: z.object({ id: z.string(), name: z.string() }).nullable().describe('The one that used it'),
});

export type Enrolment = z.infer<typeof enrolmentSchema>;
export type EnrolmentReply = z.infer<typeof enrolmentReplySchema>;
export type Arrival = z.infer<typeof arrivalSchema>;
