import { Pin, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunWithResults } from '../../core/api.ts';
import { usePinRun } from '../data/actions.ts';
import { useBaselines } from '../data/queries.ts';
import { Pill } from '../ui/pill.tsx';
import { pageOf } from './link.ts';

interface Pinning {
  isPinned: boolean;
  /** A run with no figures is no baseline, though one that is pinned can always be unpinned. */
  isOffered: boolean;
  /** For the button or menu item that calls `toggle`. */
  label: ReactNode;
  toggle(): void;
  error: Error | null;
}

export function usePin({ run, results }: RunWithResults): Pinning {
  const isPinned = useBaselines().data?.[pageOf(run)] === run.id;
  const { mutate, error } = usePinRun();
  const [Icon, words] = isPinned ? [PinOff, 'Unpin baseline'] : [Pin, 'Pin as baseline'];
  const label = (
    <>
      <Icon /> {words}
    </>
  );
  const isOffered = isPinned || results.some(({ status }) => status === 'ok');
  return { isPinned, isOffered, label, toggle: (): void => mutate({ id: run.id, pin: !isPinned }), error };
}

export function BaselineBadge(): ReactNode {
  return (
    <Pill icon={Pin} tone="text-link">
      Baseline
    </Pill>
  );
}
