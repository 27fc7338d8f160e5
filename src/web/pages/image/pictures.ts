import { formatMs } from '../../../core/format.ts';
import type { ImageRecord } from '../../../core/image/picture.ts';
import { isBatched, recordsOf } from '../../../core/image/records.ts';
import type { Result } from '../../../core/result.ts';
import type { LaneView } from '../../run/view.ts';

/** One of a lane's final images. */
export interface Shot {
  lane: LaneView;
  result: Result;
  record: ImageRecord;
  url: string;
}

export function shotsOf(lane: LaneView): Shot[] {
  return lane.results.flatMap((result) =>
    recordsOf(result).map((record) => {
      return { lane, result, record, url: `/api/results/${encodeURIComponent(result.id)}/pictures/${record.position}` };
    }),
  );
}

/** Every lane makes its images in one order, from the same seeds, so a row is of one position. */
export function rowsOf(lanes: readonly LaneView[]): Shot[][] {
  const rows = new Map<number, Shot[]>();
  for (const shot of lanes.flatMap(shotsOf))
    rows.set(shot.record.position, [...(rows.get(shot.record.position) ?? []), shot]);
  return [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
}

export const titleOf = ({ record: { seed, position } }: Shot): string =>
  seed === null ? `Image ${position + 1}` : `Seed ${seed}`;

/** A workflow may make several images at once, which then share their times. */
export function timeOf({ record: { total_ms, batch = 1 } }: Shot): string {
  return `${formatMs(total_ms)}${batch > 1 && total_ms !== null ? ` for ${batch}` : ''}`;
}

/** What one of a run's stage times is of. */
export const pieceOf = (lanes: readonly Pick<LaneView, 'results'>[]): 'image' | 'batch' =>
  lanes.some(({ results }) => results.some(isBatched)) ? 'batch' : 'image';
