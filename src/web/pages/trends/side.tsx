import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatMeasure } from '../../../core/dashboard/measures.ts';
import { UNKNOWN } from '../../../core/dashboard/names.ts';
import { formatLoad, plural } from '../../../core/format.ts';
import { listSome, oneLine, visible } from '../../../core/text.ts';
import { RunLink } from '../../dashboard/run-link.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import type { Mark, Scene } from './lines.ts';
import { flagsOf, valueInWords } from './words.ts';

/** The points that a value was read between, each a link to the Explorer. */
function Neighbours({ mark: { step, member } }: { mark: Mark }): ReactNode {
  const { model, workload, precision, key } = member.series;
  const slice = { model, seq: workload, prec: precision ?? UNKNOWN, series: key };
  return step.points.map((point) => (
    <p key={point.id}>
      <Link
        to="/explorer"
        search={{ ...slice, run: point.run_id, point: point.id }}
        className="action inline-block min-h-6"
      >
        {visible(
          [formatLoad(point), point.parallelism ?? (point.gpus && plural(point.gpus, 'GPU'))]
            .filter(Boolean)
            .join(' · '),
        )}
      </Link>
      {point.interactivity && (
        <span className="text-muted"> gave {formatMeasure(point.interactivity)} tok/s per user</span>
      )}
    </p>
  ));
}

interface Props {
  title?: string;
  mark: Mark;
  scene: Scene;
  /** With the measured points, and each changelog entry in full. */
  isWhole?: boolean;
}

/** One run of a series: its value, its version, and what its changelog says. */
function Side({ title, mark, scene, isWhole = false }: Props): ReactNode {
  const { step, run, changes } = mark;
  return (
    <div className="wrap-anywhere min-w-0 space-y-1 rounded-md bg-inset px-3 py-2 text-[13px]">
      <p className="flex flex-wrap justify-between gap-x-3 tabular-nums">
        <span>
          {title && <span className="text-muted">{title} </span>}
          {step.date}
        </span>
        <span className="font-medium">{valueInWords(mark, scene)}</span>
      </p>
      <p className="text-muted text-xs">
        {step.version ? oneLine(step.version) : 'No version given'} · run{' '}
        {run ? <RunLink run={run} /> : oneLine(step.run_id, 24)}
      </p>
      {isWhole && flagsOf(mark) && <p className="text-warn text-xs">Flagged {visible(flagsOf(mark))}</p>}
      {isWhole && scene.trend.target !== null && (
        <div className="pt-1">
          <Neighbours mark={mark} />
        </div>
      )}
      {changes.map(({ id, config_keys, description, pr_link }) => (
        <div key={id} className="border-t pt-1 text-xs">
          <p className={isWhole ? 'whitespace-pre-line' : 'line-clamp-2'}>{visible(description)}</p>
          <p className="text-muted">
            <OutsideLink url={pr_link}>{visible(listSome(config_keys, 2)) || 'Changelog'}</OutsideLink>
          </p>
        </div>
      ))}
    </div>
  );
}

/** A run, beside the one before it where it dropped from that. */
export function Sides({ mark, ...rest }: Omit<Props, 'title'>): ReactNode {
  if (!mark.drop) return <Side mark={mark} {...rest} />;
  return (
    <div className="grid gap-2 sm:grid-cols-2">
      <Side title="Before" mark={mark.drop.before} {...rest} />
      <Side title="After" mark={mark} {...rest} />
    </div>
  );
}
