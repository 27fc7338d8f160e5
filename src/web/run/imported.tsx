import { Import } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../ui/states.tsx';

/** In place of a run that another tool measured, which has no lanes for the page to draw. */
export function Imported({ title, command, action }: { title: string; command: string; action: ReactNode }): ReactNode {
  return (
    <Empty icon={Import} title={title} actions={action}>
      This page draws the runs that Pitwall measured. In a terminal, run{' '}
      <code className="wrap-anywhere whitespace-normal">{command}</code>.
    </Empty>
  );
}
