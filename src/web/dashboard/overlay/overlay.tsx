import { Layers } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import type { Curves } from '../../../core/dashboard/curves.ts';
import type { Evals } from '../../../core/dashboard/evals/schema.ts';
import type { DroppedFile } from '../../../core/data/drop.ts';
import { Button } from '../../ui/button.tsx';
import { later } from '../../ui/later.ts';
import type { ChangeView, View } from '../view.ts';
import { linking } from './link.ts';
import { approve, overlayFiles, useSource } from './source.ts';

const OverlayDialog = later(async () => (await import('./dialog.tsx')).OverlayDialog);
const OverlayStatus = later(async () => (await import('./status.tsx')).OverlayStatus);

/** The GitHub run that the link's `overlay` names, or else any dropped files: of every model and workload, and never stored. */
export function useOverlay(view: View): Curves | null {
  return useSource(view)?.query.data?.curves ?? null;
}

/** The same overlay's evals, of every model and task. */
export function useOverlayEvals(view: View): Evals | null {
  return useSource(view)?.query.data?.evals ?? null;
}

interface Props {
  view: View;
  change: ChangeView;
  /** The page draws its evals, and not its sweeps. */
  isOfEvals?: boolean;
}

/** A button that opens the dialog, with what is overlaid and a way to remove it. It belongs in a wrapping row. */
export function OverlayControl({ view, change, isOfEvals }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const source = useSource(view);
  // One at a time, since two would join their points into one curve.
  function show(run: string | undefined, files: DroppedFile[] | null): void {
    if (run) approve(run);
    overlayFiles(files);
    change(linking(view, run));
    setOpen(false);
  }
  return (
    <>
      <Button onClick={(): void => setOpen(true)}>
        <Layers /> Overlay
      </Button>
      <Suspense>
        {source && <OverlayStatus {...{ source, change, isOfEvals }} onRemove={(): void => show(undefined, null)} />}
      </Suspense>
      <Suspense>
        {isOpen && (
          <OverlayDialog
            onRun={(run): void => show(run, null)}
            onFiles={(files): void => show(undefined, files)}
            onClose={(): void => setOpen(false)}
          />
        )}
      </Suspense>
    </>
  );
}
