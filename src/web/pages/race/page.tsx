import { useSearch } from '@tanstack/react-router';
import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { type RunKind, RunPage } from '../../run/run-page.tsx';
import { RaceAnswer } from './answer.tsx';
import { RaceForm } from './form.tsx';

const RACE: RunKind = {
  kind: 'race',
  title: 'Race',
  icon: Flag,
  purpose: 'A race sends one prompt to each model and times its loading, prompt processing and generation apart.',
  Answer: RaceAnswer,
  Form: RaceForm,
};

export function RacePage(): ReactNode {
  return <RunPage of={RACE} id={useSearch({ from: '/race' }).run} />;
}
