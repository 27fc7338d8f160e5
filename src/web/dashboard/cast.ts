// A chart's series, each with its label and its look.
import { useMemo } from 'react';
import type { Series } from '../../core/dashboard/curves.ts';
import { type Names, seriesLabels } from '../../core/dashboard/names.ts';
import { inOrder, type Look, looksOf } from '../../core/dashboard/palette.ts';
import { chartedColors, useKnownMembers } from '../fleet/colors.ts';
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
    const own = all.flatMap(({ machine_id, hardware }) => (machine_id ? [[machine_id, hardware] as const] : []));
    const machines = chartedColors(fleet, own, names, theme);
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
