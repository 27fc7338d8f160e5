import { useSearch } from '@tanstack/react-router';
import { ChartSpline } from 'lucide-react';
import type { ReactNode } from 'react';
import { type RunKind, RunPage } from '../../run/run-page.tsx';
import { SweepAnswer } from './answer.tsx';
import { SweepForm } from './form.tsx';

const SWEEP: RunKind = {
  kind: 'sweep',
  title: 'Sweep',
  icon: ChartSpline,
  purpose: 'A sweep sends more and more requests at once, to show how many users a machine serves and at what speed.',
  Answer: SweepAnswer,
  Form: SweepForm,
};

export function SweepPage(): ReactNode {
  return <RunPage of={SWEEP} id={useSearch({ from: '/sweep' }).run} />;
}
