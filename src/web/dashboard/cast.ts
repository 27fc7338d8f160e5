// A chart's series, each with its label and its look.
import { useMemo } from 'react';
import { machineColors } from '../../core/colors.ts';
import type { Series } from '../../core/dashboard/curves.ts';
import { entryOf, type Names, seriesLabels } from '../../core/dashboard/names.ts';
import { inOrder, type Look, looksOf } from '../../core/dashboard/palette.ts';
import { useKnownMembers } from '../fleet/colors.ts';
import { vendorOf } from '../fleet/vendor.ts';
import { useTheme } from '../shell/theme.ts';

export interface Member {
  series: Series;
  label: string;
  look: Look;
}

const NONE: Series[] = [];

/**
 * In the legend's order. `guests` are of another model, workload or precision than the chart's, and only their labels
 * say which. Both lists must keep their identity between renders.
 */
export function useCast(all: readonly Series[], names: Names, guests: readonly Series[] = NONE): Member[] {
  const [theme, fleet] = [useTheme(), useKnownMembers()];
  return useMemo(() => {
    const vendors = new Map<string, string>();
    for (const { machine_id, hardware } of all) {
      if (machine_id) vendors.set(machine_id, entryOf(names, 'gpu', hardware)?.vendor?.toLowerCase() ?? hardware ?? '');
    }
    for (const member of fleet) vendors.set(member.id, vendorOf(member));
    const machines = machineColors(
      [...vendors].map(([id, vendor]) => ({ id, vendor })),
      theme,
    );
    const ordered = inOrder(all, names);
    const [labels, looks] = [seriesLabels(ordered, names), looksOf(ordered, { names, theme, machines })];
    const hosts = ordered.filter(({ key }) => !guests.some((guest) => guest.key === key));
    const short = seriesLabels(hosts, names);
    return ordered.map((series) => ({
      series,
      label: short.get(series.key) ?? (labels.get(series.key) as string),
      look: looks.get(series.key) as Look,
    }));
  }, [all, names, theme, fleet, guests]);
}
