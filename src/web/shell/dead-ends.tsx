import { Link } from '@tanstack/react-router';
import { Signpost } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonStyle } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Failure } from '../ui/states.tsx';

export function NotFound(): ReactNode {
  const home = (
    <Link to="/" className={buttonStyle('primary')}>
      Open the latest run
    </Link>
  );
  return (
    <Page title="Not found">
      <Empty icon={Signpost} title="There is no page at this address" actions={home}>
        The link may be mistyped, or from another version of Pitwall.
      </Empty>
    </Page>
  );
}

export function Crashed({ error }: { error: unknown }): ReactNode {
  return (
    <Page title="Something went wrong">
      <Failure what="This page" error={error} retry={(): void => location.reload()} />
    </Page>
  );
}
