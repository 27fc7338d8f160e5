import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { hardwareColor } from '../../../core/dashboard/palette.ts';
import { PERIODS, type Period } from '../../../core/dashboard/reliability/periods.ts';
import type { Reliability } from '../../../core/dashboard/reliability/schema.ts';
import { plural } from '../../../core/format.ts';
import { dashboardQuery, useNames } from '../../dashboard/data.ts';
import { NoResults } from '../../dashboard/no-results.tsx';
import { oneOf, useView } from '../../dashboard/view.ts';
import { Segments } from '../../fields/toggles.tsx';
import { chartedColors, GREY, useKnownMembers } from '../../fleet/colors.ts';
import { useTheme } from '../../shell/theme.ts';
import { Page } from '../../ui/page.tsx';
import { Pending } from '../../ui/states.tsx';
import { ReliabilitySection, type Subject } from './section.tsx';

const KEYS = Object.keys(PERIODS) as Period[];

function Sections({
  data: { published, own },
  names,
  period,
}: {
  data: Reliability;
  names: Names;
  period: Period;
}): ReactNode {
  const [theme, fleet] = [useTheme(), useKnownMembers()];
  const machines = own.machines.map(({ key, hardware }) => [key, hardware] as const);
  const colors = chartedColors(fleet, machines, names, theme);
  const theirs: Subject = {
    ...{ title: 'Published jobs, by GPU', row: 'GPU', noun: 'job', prefix: '', ...published },
    describe: (key) => ({ label: labelOf(names, 'gpu', key), color: hardwareColor(key, names, theme) }),
    notes: [
      "A job is one benchmark in a published run. It can fail by the engine, the recipe or the cluster, so this is not the GPU's own failure rate.",
      ...(published.repeated > 0
        ? [
            `Left out of every period: ${plural(published.repeated, 'job')} that another source may have counted already.`,
          ]
        : []),
    ],
  };
  const yours: Subject = {
    ...{
      title: 'Your results, by machine',
      row: 'Machine',
      noun: 'result',
      prefix: 'own_',
      counts: own.counts,
      credits: [],
    },
    describe: (key) => ({
      label: own.machines.find((one) => one.key === key)?.name ?? key,
      color: colors.get(key) ?? GREY,
    }),
    notes: [
      'A result is one point of a race or sweep. It is not the same thing as a published job, so the rates do not compare.',
      ...(own.untried > 0
        ? [`Left out of every period: ${plural(own.untried, 'result')} cancelled or never tried.`]
        : []),
    ],
  };
  const hasJobs = ({ counts }: Subject): boolean => counts.some(({ total }) => total > 0);
  return (
    <>
      {hasJobs(theirs) ? (
        <ReliabilitySection subject={theirs} period={period} />
      ) : (
        <NoResults what="counts of jobs" isBanner={hasJobs(yours)} />
      )}
      {hasJobs(yours) && <ReliabilitySection subject={yours} period={period} />}
    </>
  );
}

export function ReliabilityPage(): ReactNode {
  const [view, change] = useView();
  const [names, query] = [useNames(), useQuery(dashboardQuery<Reliability>('reliability'))];
  const period = oneOf(view.period, KEYS) ?? '1m';
  const options = KEYS.map((key) => ({ key, label: PERIODS[key].label }));
  return (
    <Page
      title="Reliability"
      summary="How often a benchmark ran to its end. A period ends on the day shown, by default the newest with data."
      actions={
        <Segments label="Period" options={options} value={period} onChange={(key): void => change({ period: key })} />
      }
    >
      {names.data && query.data ? (
        <Sections data={query.data} names={names.data} period={period} />
      ) : (
        <Pending what="The counts of jobs" query={names.data ? query : names} />
      )}
    </Page>
  );
}
