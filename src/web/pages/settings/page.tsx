import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useIsAdmin } from '../../data/queries.ts';
import { useSettings } from '../../data/settings.ts';
import { Page } from '../../ui/page.tsx';
import { Pending } from '../../ui/states.tsx';
import { RaceDefaults } from './defaults.tsx';
import { Keys } from './keys.tsx';
import { SavedPrompts } from './prompts.tsx';

export function SettingsPage(): ReactNode {
  const admin = useIsAdmin();
  const elsewhere = (
    <>
      The models that every machine should have are on{' '}
      <Link to="/models" className="link">
        Models
      </Link>
      , and each machine's own settings on{' '}
      <Link to="/fleet" className="link">
        Machines
      </Link>
      .
    </>
  );
  return (
    <Page title="Settings" summary={admin && elsewhere}>
      {admin && <HubSettings />}
      <Keys />
    </Page>
  );
}

function HubSettings(): ReactNode {
  const query = useSettings();
  if (!query.data) return <Pending what="The settings" query={query} />;
  return (
    <>
      <RaceDefaults settings={query.data} />
      <SavedPrompts prompts={query.data.prompts} />
    </>
  );
}
