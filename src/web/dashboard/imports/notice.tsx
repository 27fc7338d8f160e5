import { Link } from '@tanstack/react-router';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { isRunning, useJobs } from './jobs.ts';

/** For above the charts, which fill up while an import runs and would otherwise pass for complete. */
export function ImportNotice(): ReactNode {
  if (!useJobs().data?.jobs.some(isRunning)) return null;
  return (
    <Link to="/data" className="flex items-center gap-1.5 whitespace-nowrap text-[13px] text-link">
      <LoaderCircle className="size-4 motion-safe:animate-spin" /> Importing: more results are coming
    </Link>
  );
}
