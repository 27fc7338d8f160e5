import type { ReactNode } from 'react';
import type { Curves } from '../../../core/dashboard/curves.ts';
import type { ChangeView, View } from '../view.ts';

/** The GitHub run that the link's `overlay` names, with any dropped files: of every model and workload, and never stored. */
export function useOverlay(_view: View): Curves | null {
  return null;
}

/** A button that opens the dialog, with what is overlaid and a way to remove it. */
export function OverlayControl(_: { view: View; change: ChangeView }): ReactNode {
  return null;
}
