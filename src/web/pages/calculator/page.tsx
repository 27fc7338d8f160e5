import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function CalculatorPage(): ReactNode {
  return <Page title="Calculator" />;
}
