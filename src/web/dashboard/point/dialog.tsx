import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Point } from '../../../core/dashboard/curves.ts';
import { isPublished } from '../../../core/dashboard/differences.ts';
import {
  formatMeasure,
  type Measure,
  measured,
  measureOf,
  unitOf,
  X_MEASURES,
} from '../../../core/dashboard/measures.ts';
import type { PointDetail } from '../../../core/dashboard/point-detail.ts';
import { rateOf } from '../../../core/dashboard/rates.ts';
import { formatLoad, plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { FlagList } from '../../run/flags.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { FactList } from '../../ui/fact-list.tsx';
import { Figure } from '../../ui/figure.tsx';
import { Problem } from '../../ui/states.tsx';
import type { Member } from '../cast.ts';
import { creditLine } from '../credit.ts';
import { dashboardQuery } from '../data.ts';
import type { Field } from '../field.ts';
import { RunLink } from '../run-link.tsx';
import { ArchitectureSection } from './architecture.tsx';
import { measuringFacts, servingFacts } from './facts.ts';
import { Figures } from './figures.tsx';
import { History } from './history.tsx';
import { Logs } from './log.tsx';
import { Reproduce } from './reproduce.tsx';
import { FoldedSection, Note, Section } from './section.tsx';

interface Props {
  point: Point;
  member: Member;
  /** Its `curves` must hold the point's run, for the link and the credit. */
  field: Field;
  /** What its history is drawn of. */
  measure: Measure;
  onClose(): void;
}

/** The dialog would otherwise open on its first control, half way down. */
const takeFocus = (element: HTMLElement | null): void => element?.focus({ preventScroll: true });

function Headline({ point, member: { series }, field, measure }: Props): ReactNode {
  const rate = rateOf(series, point.figures, field.terms, field.names);
  const statistic = 'median_intvty' in point.figures ? 'median' : 'mean';
  const latencies = [`${statistic}_intvty`, `${statistic}_ttft`].flatMap((key) => measureOf(key, X_MEASURES) ?? []);
  return (
    <dl ref={takeFocus} tabIndex={-1} className="flex flex-wrap gap-x-10 gap-y-2 outline-none">
      {[...new Set([measure, ...latencies])].map((one) => {
        const value = measured(one, point, rate, series);
        return (
          value !== undefined && (
            <div key={one.key}>
              <dt className="text-muted text-xs">{one.title}</dt>
              <dd className="font-semibold text-xl">
                <Figure text={formatMeasure(value)} unit={unitOf(one, [series])} />
              </dd>
            </div>
          )
        );
      })}
    </dl>
  );
}

function LogSection({ detail, isOverlay }: { detail?: PointDetail; isOverlay: boolean }): ReactNode {
  if (detail && detail.logs.length > 0) {
    return (
      <FoldedSection title="Server log" aside={plural(detail.logs.length, 'file')}>
        <Logs detail={detail} />
      </FoldedSection>
    );
  }
  if (!detail && !isOverlay) return null;
  return (
    <Section title="Server log">
      <Note>
        {isOverlay
          ? 'An overlay has no logs. Import its run to read them here.'
          : "None was imported for its job. Importing its GitHub run brings it, until the run's artifacts expire."}
      </Note>
    </Section>
  );
}

/** All that is known of one point. An overlay's is not in the hub, and has only what its chart was given. */
export function PointDialog(props: Props): ReactNode {
  const { point, member, field, onClose } = props;
  const { series, label } = member;
  const { names, terms, curves } = field;
  const [isOverlay, isOwn] = [series.origin === 'overlay', series.origin === 'own'];
  const { data: detail, error } = useQuery(dashboardQuery<PointDetail>('point', isOverlay ? null : { id: point.id }));
  const run = curves.runs.find(({ id }) => id === point.run_id) ?? {
    id: point.run_id,
    kind: '',
    url: null,
    credits: [],
  };
  const unread = isOverlay ? 'Import its run to read why.' : '…';
  const flags = detail?.flags ?? [...new Set(point.flags)].map((code) => ({ code, message: unread }));
  const where = [
    formatLoad(point),
    point.gpus && plural(point.gpus, 'GPU'),
    point.parallelism,
    point.date ?? 'Undated',
  ];

  return (
    <Dialog wide title={visible(label)} description={visible(where.filter(Boolean).join(' · '))} onClose={onClose}>
      <Headline {...props} />
      <Problem error={detail ? null : error} />
      <FlagList label="Flags" flags={flags} />
      <div className="grid gap-x-6 gap-y-4 border-t pt-4 sm:grid-cols-2">
        <FactList title="What served it" facts={servingFacts(point, series, names, detail)} />
        <FactList title="How it was measured" facts={measuringFacts(point, series, names, detail)}>
          <p className="mt-1 grid grid-cols-[6rem_1fr] gap-x-3">
            <span className="text-muted">Run</span>
            <span className="wrap-anywhere">
              <RunLink run={run} point={isOverlay ? undefined : point.id} />
            </span>
          </p>
        </FactList>
      </div>
      {!isOwn && <Reproduce point={point} series={series} field={field} detail={detail} />}
      <Figures
        point={point}
        series={series}
        rate={rateOf(series, point.figures, terms, names)}
        terms={terms}
        detail={detail}
      />
      <History {...props} />
      {isPublished(series) && <LogSection detail={detail} isOverlay={isOverlay} />}
      <ArchitectureSection model={series.model} names={names} />
      {run.credits.length > 0 && <Note>{visible(creditLine(run.credits))}</Note>}
    </Dialog>
  );
}
