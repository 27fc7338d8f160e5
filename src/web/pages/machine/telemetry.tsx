import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Machine } from '../../../core/machine.ts';
import { type Device, devicesOf, THROTTLES } from '../../../core/telemetry/channels.ts';
import { visible } from '../../../core/text.ts';
import { runsOf, type Span, spanOf } from '../../charts/trace.ts';
import { useTelemetry } from '../../data/telemetry.ts';
import { deviceColors, useKnownMembers, useMachineColor } from '../../fleet/colors.ts';
import { useTheme } from '../../shell/theme.ts';
import { Panel } from '../../ui/panel.tsx';
import { Blank } from '../../ui/states.tsx';
import { Sparkline } from './sparkline.tsx';

function formatSpan(ms: number): string {
  const [length, unit] = ms >= 120_000 ? [ms / 60_000, 'min'] : [ms / 1000, 's'];
  return `${length.toLocaleString('en-US', { maximumFractionDigits: 2 })} ${unit}`;
}

function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <Panel title="Telemetry">
      <Blank>{children}</Blank>
    </Panel>
  );
}

export function TelemetryPanel({ machine, own }: { machine: Machine; own: boolean }): ReactNode {
  const { machines, lost } = useTelemetry();
  const theme = useTheme();
  const color = useMachineColor(machine.id);
  const isInFleet = useKnownMembers().length > 1;
  if (!machines) return <Notice>{lost ? 'There is no connection. Trying again…' : 'Connecting…'}</Notice>;
  const readings = machines.find(({ machine_id }) => machine_id === machine.id);
  if (!readings) return <Notice>This machine sends no telemetry.</Notice>;
  const { samples, interval_ms, keep } = readings;
  if (interval_ms === null) {
    return (
      <Notice>
        Telemetry is off. To see load, memory, power and temperature, start {own ? 'the hub' : 'its agent'} without{' '}
        <code>--no-telemetry</code> or <code>PITWALL_TELEMETRY=0</code>.
      </Notice>
    );
  }
  const span = spanOf(samples, interval_ms, keep);
  const last = span.samples.at(-1);
  const devices = devicesOf(machine);
  const colors = deviceColors(machine, theme, isInFleet ? color : undefined);
  const aside = lost ? (
    <span role="status" className="font-medium text-warn">
      Connection lost{last && ` after ${new Date(last.at).toLocaleTimeString()}`}. Trying again…
    </span>
  ) : (
    `The last ${formatSpan(keep * interval_ms)}, every ${formatSpan(interval_ms)}`
  );

  function whyUnread({ gpu }: Device): string | null {
    if (gpu === null) return null;
    if (!machine.gpus?.[gpu]?.usable) return 'It has no working driver, so nothing can be read.';
    // Readings are matched to GPUs by their place, so they might be another's.
    const hasMoved = last && last.gpus.length !== machine.gpus.length;
    return hasMoved ? 'The GPUs have changed since the hub started. Restart it to read them.' : null;
  }

  return (
    <Panel title="Telemetry" aside={aside}>
      <div className="divide-y">
        {devices.map((device, index) => (
          <DeviceRow
            key={device.gpu}
            device={device}
            span={span}
            color={colors[index] as string}
            live={!lost}
            unread={whyUnread(device)}
          />
        ))}
      </div>
    </Panel>
  );
}

interface RowProps {
  device: Device;
  span: Span;
  color: string;
  live: boolean;
  /** Why it has no readings at all. */
  unread: string | null;
}

function DeviceRow({ device, span, color, live, unread }: RowProps): ReactNode {
  const held = unread ? [] : runsOf(span, (sample) => (device.throttled(sample)?.length ? 0 : null));
  const last = span.samples.at(-1);
  const now = (live && last && device.throttled(last)) || [];
  const causes = now.length > 0 ? now : [...new Set(span.samples.flatMap((sample) => device.throttled(sample) ?? []))];
  // A GPU under full load is meant to run at its power limit.
  const isAlarming = now.some((cause) => cause !== 'power');
  const name = visible(device.name);
  return (
    <article aria-label={name} className="p-4">
      <div className="mb-2.5 flex flex-wrap items-center justify-between gap-x-4 gap-y-1 text-[13px]">
        <h3 className="wrap-anywhere flex items-center gap-2 font-medium">
          <span className="size-2 shrink-0 rounded-full" style={{ background: color }} />
          {name}
        </h3>
        {held.length > 0 && (
          <p className={`flex items-center gap-1.5 text-xs ${isAlarming ? 'font-medium text-warn' : 'text-muted'}`}>
            <TriangleAlert className="size-3.5 shrink-0" />
            {now.length > 0 ? 'Throttled' : 'Was throttled'} by {causes.map((cause) => THROTTLES[cause]).join(' and ')}
            {now.length === 0 && ', where underlined'}
          </p>
        )}
      </div>
      {unread ? (
        <p className="text-[13px] text-muted">{unread}</p>
      ) : (
        <div className="grid grid-cols-2 gap-x-4 gap-y-3 md:grid-cols-4 lg:gap-x-8">
          {device.channels.map((channel) => (
            <Sparkline key={channel.quantity} channel={channel} span={span} color={color} held={held} live={live} />
          ))}
        </div>
      )}
    </article>
  );
}
