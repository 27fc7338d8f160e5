import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function EvalsPage(): ReactNode {
  return <Page title="Evals" />;
}
