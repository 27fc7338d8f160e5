import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function ExplorerPage(): ReactNode {
  return <Page title="Explorer" />;
}
