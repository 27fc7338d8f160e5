// What may be asked of the list of machines.
import { z } from 'zod';
import { httpUrl } from '../address.ts';
import { ownershipSchema } from '../doctor.ts';
import { PitwallError } from '../errors.ts';
import { gpuFieldsSchema, machineFieldsSchema } from '../overrides.ts';
import { oneLine } from '../text.ts';
import { memberNameSchema, memberSchema, memberSettingsSchema } from './member.ts';

const { shape } = memberSettingsSchema;
const gpuIndex = z.int().min(0).max(9999);

/** With no defaults, so that what is left out stays as it is. */
const settingsSchema = z
  .strictObject({
    label: shape.label.unwrap(),
    notes: shape.notes.unwrap(),
    vendor: shape.vendor.unwrap(),
    address: shape.address.unwrap(),
    excluded: shape.excluded.unwrap(),
    position: shape.position.unwrap(),
    declared: shape.declared.unwrap(),
  })
  .partial();

const overridesSchema = z
  .strictObject({
    unset: z
      .array(z.string().regex(/^[a-z_]+$|^gpus\.\d{0,4}(\.[a-z_]+)?$/, 'must be a path, such as gpus.0.hardware'))
      .max(200)
      .describe('Paths as in `overridden`, or gpus.N, hidden, stale, cost or power_w. They are undone first'),
    fields: machineFieldsSchema,
    gpu: z
      .strictObject({ index: gpuIndex.optional(), fields: gpuFieldsSchema })
      .describe('With no index, the only one'),
    declare: gpuFieldsSchema.describe('A GPU that was not detected'),
    hide: z.array(gpuIndex).max(200),
    cost: ownershipSchema.extend({ power_w: ownershipSchema.shape.power_w.unwrap() }).partial(),
  })
  .partial();

export const memberChangeSchema = settingsSchema.extend({
  name: memberNameSchema.optional(),
  overrides: overridesSchema.optional().describe('What the flags of `pitwall machines set` say'),
});

export const newMemberSchema = memberChangeSchema.extend({ name: memberNameSchema });
export const memberOrderSchema = z.strictObject({
  ids: z.array(z.string()).max(10_000).describe('Those that are left out follow, in the order that they had'),
});
export const memberReplySchema = z.object({ machine: memberSchema });
export const ownershipsSchema = z.object({ ownership: z.record(z.string(), ownershipSchema) });

export type MemberChange = z.infer<typeof memberChangeSchema>;
export type NewMember = z.infer<typeof newMemberSchema>;
export type MemberReply = z.infer<typeof memberReplySchema>;
export type Ownerships = z.infer<typeof ownershipsSchema>;

export function checkedName(written: string): string {
  const { data, error } = memberNameSchema.safeParse(written);
  if (error) throw new PitwallError('usage', `A machine's name ${error.issues[0]?.message}.`);
  return data;
}

/** A listening agent's base address in its one spelling. */
export function agentAddress(written: string): string {
  const text = written.trim();
  const example = 'Write it like http://studio.local:9001.';
  // Not repeated, since it may hold a secret.
  if (/[@?#]/.test(text)) {
    throw new PitwallError('usage', `An agent's address cannot hold a password or a query. ${example}`);
  }
  const url = /\s/.test(text) ? null : httpUrl(text);
  if (url) return url.origin + url.pathname.replace(/\/+$/, '');
  throw new PitwallError('usage', `"${oneLine(text, 80)}" is not an HTTP address. ${example}`);
}
