import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function PowerPage(): ReactNode {
  return <Page title="Power" />;
}
