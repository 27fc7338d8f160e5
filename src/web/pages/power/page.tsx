import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Power, Recordings } from '../../../core/dashboard/power/schema.ts';
import { dashboardQuery, useNames } from '../../dashboard/data.ts';
import { Missed } from '../../dashboard/missed.tsx';
import { positive, useView } from '../../dashboard/view.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { buttonStyle } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Pending } from '../../ui/states.tsx';
import { PowerAnswer } from './answer.tsx';
import { RecordingPicker } from './controls.tsx';
import { recordingOf } from './recording.ts';

const NEXT_STEPS = (
  <>
    <Link to="/sweep" hash="new" className={buttonStyle('primary')}>
      Run a sweep
    </Link>
    <Link to="/data" className={buttonStyle()}>
      Import a file
    </Link>
  </>
);

function Body(): ReactNode {
  const [[view, change], isAdmin] = [useView(), useIsAdmin()];
  const [names, list] = [useNames(), useQuery(dashboardQuery<Recordings>('recordings'))];
  const { chosen, missed } = list.data ? recordingOf(list.data, view) : { chosen: undefined, missed: [] };
  const ask = chosen && { id: chosen.id, from: positive(view.from)?.toString(), to: positive(view.to)?.toString() };
  const query = useQuery({ ...dashboardQuery<Power>('power', ask ?? null), placeholderData: keepPreviousData });
  if (!names.data) return <Pending what="The registry" query={names} />;
  if (!list.data) return <Pending what="The runs" query={list} />;
  if (!chosen) {
    return (
      <Empty icon={Zap} title="No run has telemetry yet" actions={isAdmin && NEXT_STEPS}>
        A race or sweep records the sensors of the machine that serves it. You can also import a{' '}
        <code>gpu_metrics.csv</code> from nvidia-smi or amd-smi.
      </Empty>
    );
  }
  const { recordings } = list.data;
  const picker = <RecordingPicker {...{ recordings, chosen, change }} />;
  const [power, recording] = [query.data, recordings.find(({ id }) => id === query.data?.id)];
  if (power && recording && power.devices.length > 0) {
    return (
      <>
        <Missed what={missed} />
        <PowerAnswer {...{ recording, power, picker }} names={names.data} isStale={query.isPlaceholderData} />
      </>
    );
  }
  return (
    <>
      {power && !query.isPlaceholderData ? (
        <Empty icon={Zap} title="No sensor was read in this run">
          Choose another below.
        </Empty>
      ) : (
        <Pending what="The telemetry" query={query} />
      )}
      <div className="max-w-md">{picker}</div>
    </>
  );
}

export function PowerPage(): ReactNode {
  return (
    <Page title="Power" summary="What each GPU drew during a run, and how hot and busy it was.">
      <Body />
    </Page>
  );
}
