// What the Calculator's tables share.
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Doubt } from '../../../core/dashboard/calculator/doubts.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { Swatch } from '../../charts/swatch.tsx';
import { useView } from '../../dashboard/view.ts';
import type { Asked } from './asked.ts';
import type { Row } from './reckoning.ts';
import { deploymentInWords, speedInWords } from './words.ts';

export function SeriesName({ row, children }: { row: Row; children?: ReactNode }): ReactNode {
  return (
    <div className="relative sm:pl-11">
      <span className="absolute top-1 left-0 max-sm:hidden">
        <Swatch look={{ ...row.look, dashes: [] }} />
      </span>
      <div className="wrap-anywhere">
        {row.label}
        <div className="font-normal text-muted text-xs leading-5">{children}</div>
      </div>
    </div>
  );
}

/** Opens the point. */
function PointLink({ point, asked }: { point: Point; asked: Asked }): ReactNode {
  const [, change] = useView();
  const deployment = deploymentInWords(point);
  return (
    <>
      <button type="button" aria-haspopup="dialog" className="link" onClick={(): void => change({ point: point.id })}>
        {speedInWords(point, asked)}
      </button>
      {deployment && ` (${deployment})`}
    </>
  );
}

/** The one or two measured points that a figure rests on. */
export function Between({ points: [low, high], asked }: { points: readonly Point[]; asked: Asked }): ReactNode {
  if (!low) return null;
  return (
    <>
      {high ? 'Between' : 'Measured at'} <PointLink point={low} asked={asked} />
      {high && ' and '}
      {high && <PointLink point={high} asked={asked} />}
    </>
  );
}

export function Doubts({ doubts }: { doubts: readonly Doubt[] }): ReactNode {
  if (doubts.length === 0) return null;
  const words = doubts.map((doubt) => doubt.words).join('. ');
  // Most published frontiers change deployment from point to point, and a warning on each would hide the rest.
  if (doubts.every(({ code }) => code === 'unlike')) return <p>{words}</p>;
  return (
    <p className="flex gap-1.5 text-warn">
      <TriangleAlert className="mt-1 size-3 shrink-0" />
      {words}
    </p>
  );
}

export function Cell({ note, children }: { note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <span className="block tabular-nums">
      {children}
      {note && <span className="block text-muted text-xs leading-5">{note}</span>}
    </span>
  );
}

/** In place of a row's figures. */
export function Reason({ children }: { children: ReactNode }): ReactNode {
  return <span className="block text-[13px] text-muted sm:text-right">{children}</span>;
}
