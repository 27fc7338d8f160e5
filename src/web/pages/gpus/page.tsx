import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export function GpusPage(): ReactNode {
  return <Page title="GPUs" />;
}
