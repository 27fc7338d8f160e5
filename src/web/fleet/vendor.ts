import type { MemberView } from '../../core/fleet/member.ts';
import type { Machine } from '../../core/machine.ts';

export type Vendor = NonNullable<MemberView['vendor']>;

export const VENDOR_NAMES: Record<Vendor, string> = {
  nvidia: 'NVIDIA',
  amd: 'AMD',
  apple: 'Apple',
  intel: 'Intel',
  other: 'Another vendor',
};

/** What the user said; else its GPU's, a card's before one on the processor; else its processor's. */
export function vendorOf({ vendor, machine }: { vendor?: Vendor | null; machine: Machine | null }): Vendor {
  const gpus = machine?.gpus?.filter(({ usable }) => usable) ?? [];
  const gpu = gpus.find(({ unified }) => !unified) ?? gpus[0];
  const maker = machine?.cpu?.toLowerCase().match(/\b(amd|apple|intel|nvidia)\b/)?.[1] as Vendor | undefined;
  return vendor ?? gpu?.vendor ?? maker ?? 'other';
}
