import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function ReliabilityPage(): ReactNode {
  return <Page title="Reliability" />;
}
