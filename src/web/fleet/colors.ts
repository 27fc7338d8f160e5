import { useQuery } from '@tanstack/react-query';
import { machineColors, seriesColors } from '../../core/colors.ts';
import { entryOf, type Names } from '../../core/dashboard/names.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Machine } from '../../core/machine.ts';
import { MACHINES } from '../data/queries.ts';
import { type Theme, useTheme } from '../shell/theme.ts';
import { vendorOf } from './vendor.ts';

const NOBODY: MemberView[] = [];

/** The fleet as far as the page has heard of it. It asks for nothing, so it is empty for a visitor. */
export function useKnownMembers(): MemberView[] {
  return useQuery({ ...MACHINES, enabled: false }).data?.machines ?? NOBODY;
}

/** By id, for the fleet and for any `others` that a run recorded. */
export function colorsOf(members: MemberView[], others: Machine[], theme: Theme): Map<string, string> {
  const gone = others.filter(({ id }) => !members.some((member) => member.id === id));
  const all = [...members, ...gone.map((machine) => ({ id: machine.id, machine }))];
  return machineColors(
    all.map((one) => ({ id: one.id, vendor: vendorOf(one) })),
    theme,
  );
}

/** By id, for the fleet and for `others` of which only a result tells, by naming its hardware. */
export function chartedColors(
  members: MemberView[],
  others: readonly (readonly [id: string, hardware: string | null])[],
  names: Names,
  theme: Theme,
): Map<string, string> {
  const vendors = new Map([
    ...others.map(([id, key]) => [id, entryOf(names, 'gpu', key)?.vendor?.toLowerCase() ?? key ?? ''] as const),
    ...members.map((member) => [member.id, vendorOf(member)] as const),
  ]);
  return machineColors(
    [...vendors].map(([id, vendor]) => ({ id, vendor })),
    theme,
  );
}

/** One that shows in both themes, and that a chart can read. */
export const GREY = '#808089';

/**
 * A colour for each of `devicesOf`. Given the machine's `own`, the one device that does its work has that. Several GPUs
 * need a shade each.
 */
export function deviceColors({ gpus, cpu }: Machine, theme: Theme, own?: string): string[] {
  const names = [...(gpus ?? []).map(({ name }) => name), cpu];
  return own && names.length <= 2 ? [own, GREY] : seriesColors(names, theme);
}

/** A hundred cards ask for the same answer. */
let last: { members: MemberView[]; theme: Theme; colors: Map<string, string> } | undefined;

/** The one colour that a member has on every page. */
export function useMachineColor(id: string): string {
  const members = useKnownMembers();
  const theme = useTheme();
  if (last?.members !== members || last.theme !== theme)
    last = { members, theme, colors: colorsOf(members, [], theme) };
  return last.colors.get(id) ?? 'var(--color-muted)';
}
