// The parallelism of one engine, or of one of a deployment's two pools.
import type { Json } from '../../format.ts';
import { booleanOf, countOf } from '../../values.ts';

/** Null where the row says nothing, or 0. */
export interface Role {
  tp: number | null;
  ep: number | null;
  pp: number | null;
  dcp_size: number | null;
  pcp_size: number | null;
  dp_attention: boolean | null;
  workers: number | null;
}

type Names = Record<keyof Role, string>;

function namesOf(prefix: string, workers: string): Names {
  const [tp, ep, pp] = [`${prefix}tp`, `${prefix}ep`, `${prefix}pp`];
  const [dcp_size, pcp_size, dp_attention] = [`${prefix}dcp_size`, `${prefix}pcp_size`, `${prefix}dp_attention`];
  return { tp, ep, pp, dcp_size, pcp_size, dp_attention, workers: prefix + workers };
}

const SIDES = { whole: '', prefill: 'prefill_', decode: 'decode_' };
type Side = keyof typeof SIDES;

const bySide = (workers: string): Record<Side, Names> => ({
  whole: namesOf(SIDES.whole, workers),
  prefill: namesOf(SIDES.prefill, workers),
  decode: namesOf(SIDES.decode, workers),
});
const IN_ROW = bySide('num_workers');
const IN_SETUP = bySide('workers');
const PARTS = Object.keys(IN_ROW.whole) as (keyof Role)[];

export function sizeOf(said: Json, field: string): number | null {
  return said[field] === undefined ? null : countOf(said[field], field) || null;
}

/** An eval's `dp_attention` may be `prefill=true,decode=false`. */
function attentionOf(said: Json, side: Side): boolean | null {
  const field = IN_ROW[side].dp_attention;
  const both = said.dp_attention;
  if (typeof both !== 'string' || !both.includes('='))
    return said[field] === undefined ? null : booleanOf(said[field], field);
  return booleanOf(new RegExp(`${side}=(\\w+)`, 'i').exec(both)?.[1], field);
}

export function roleOf(said: Json, side: Side): Role {
  const names = IN_ROW[side];
  return {
    tp: sizeOf(said, names.tp),
    ep: sizeOf(said, names.ep),
    pp: sizeOf(said, names.pp),
    dcp_size: sizeOf(said, names.dcp_size),
    pcp_size: sizeOf(said, names.pcp_size),
    dp_attention: attentionOf(said, side),
    workers: sizeOf(said, names.workers),
  };
}

/** `role`, with what it leaves unsaid from `other`. */
export function filled(role: Role, other: Role): Role {
  return {
    tp: role.tp ?? other.tp,
    ep: role.ep ?? other.ep,
    pp: role.pp ?? other.pp,
    dcp_size: role.dcp_size ?? other.dcp_size,
    pcp_size: role.pcp_size ?? other.pcp_size,
    dp_attention: role.dp_attention ?? other.dp_attention,
    workers: role.workers ?? other.workers,
  };
}

export function addRole(setup: Json, side: Side, role: Role): void {
  for (const part of PARTS) if (role[part] !== null) setup[IN_SETUP[side][part]] = role[part];
}

/** Of one worker. Expert and decode-context parallelism share the tensor-parallel ranks, and add none. */
export function ranksOf({ tp, pp, pcp_size }: Role): number | null {
  return tp === null ? null : tp * (pp ?? 1) * (pcp_size ?? 1);
}

/** Of a multinode pool, some of which give their width as `ep` with a `tp` of 1. */
export function poolSizeOf(role: Role): number | null {
  const ranks = ranksOf(role);
  return ranks === null ? null : Math.max(ranks, role.ep ?? 1) * (role.workers ?? 1);
}
