// What is overlaid: the run that the link names, or else the files that were dropped in this tab.
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type DroppedFile, dropBody, topsOf } from '../../../core/data/drop.ts';
import type { Overlay } from '../../../core/data/overlay.ts';
import { listSome } from '../../../core/text.ts';
import { cellOf, useCell } from '../../data/cell.ts';
import { request } from '../../data/http.ts';
import { useIsAdmin } from '../../data/queries.ts';
import type { View } from '../view.ts';
import { linkedRun, runOf } from './link.ts';

export const FOR_ADMINS =
  "Only an admin can overlay results, since that takes the hub's processor and its GitHub token. Ask one to import them.";

const APPROVED = 'pitwall-overlay';

/** Null in a browser that blocks storage, where even asking for it throws. */
function tabStorage(): Storage | null {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/** The run that the user asked for, which a reload need not ask about again. */
const approved = cellOf(tabStorage()?.getItem(APPROVED));
const dropped = cellOf<{ id: number; files: DroppedFile[] } | null>(null);
let drops = 0;

export function approve(run: string): void {
  tabStorage()?.setItem(APPROVED, run);
  approved.set(run);
}

export const overlayFiles = (files: DroppedFile[] | null): void => dropped.set(files && { id: ++drops, files });

export interface Source {
  name: string;
  isRun: boolean;
  /** Why it is not being read. */
  held: 'mangled' | 'reader' | 'unapproved' | null;
  /** For `approve`. */
  address: string | null;
  query: UseQueryResult<Overlay>;
}

export function useSource(view: View): Source | null {
  const [isAdmin, approval, drop] = [useIsAdmin(), useCell(approved), useCell(dropped)];
  const linked = linkedRun(view);
  const run = linked === undefined ? null : runOf(linked);

  function whyHeld(): Source['held'] {
    if (linked !== undefined && !run) return 'mangled';
    if (!isAdmin) return 'reader';
    // A bare id can only be InferenceX's. Any other would let a link choose what the hub's token is spent on.
    return run?.repo && approval !== run.address ? 'unapproved' : null;
  }
  const held = whyHeld();
  const query = useQuery({
    queryKey: ['overlay', linked === undefined ? drop?.id : run?.address],
    queryFn: ({ signal }): Promise<Overlay> =>
      run
        ? request('POST', '/api/overlay/run', { run: run.address }, signal)
        : request('POST', '/api/overlay/files', dropBody(drop?.files ?? []), signal),
    enabled: held === null && (run ?? drop) !== null,
    // Each reading costs the hub a download.
    staleTime: Number.POSITIVE_INFINITY,
    retryOnMount: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  if (linked === undefined)
    return drop && { name: listSome(topsOf(drop.files), 2), isRun: false, held, address: null, query };
  const name = run ? `run ${run.id} of ${run.repo ?? 'InferenceX'}` : '';
  return { name, isRun: true, held, address: run?.address ?? null, query };
}
