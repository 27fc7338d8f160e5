import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function TrendsPage(): ReactNode {
  return <Page title="Trends" />;
}
