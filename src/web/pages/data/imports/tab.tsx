import type { ReactNode } from 'react';
import { Activity } from './activity.tsx';
import { History } from './history.tsx';
import { Intake } from './intake.tsx';

export function ImportsTab(): ReactNode {
  return (
    <>
      <Intake />
      <Activity />
      <History />
    </>
  );
}
