import { memo, type ReactNode } from 'react';
import type { Machine } from '../../../core/machine.ts';
import type { Result } from '../../../core/result.ts';
import type { Run } from '../../../core/run.ts';
import type { RunTelemetry, Span } from '../../../core/telemetry/timeline.ts';
import { isOnMachine, machineNameOf } from '../../../core/telemetry/whose.ts';
import { visible } from '../../../core/text.ts';
import { Panel } from '../../ui/panel.tsx';
import { Blank, Problem } from '../../ui/states.tsx';
import { useChangeState, useRunSearch } from '../link.ts';
import type { LaneView, RunView } from '../view.ts';
import { type Axis, formatDuration, plainAxis, runAxis } from './axis.ts';
import { PLOT, TelemetryCharts } from './charts.tsx';
import { useRunTelemetry, useStretch } from './query.ts';
import { percent } from './strip.tsx';

type Lanes = Pick<LaneView, 'name' | 'color'>[];

/** Lanes on one machine take turns, so one row holds them all. */
function Spans({ spans, axis, lanes }: { spans: Span[]; axis: Axis; lanes: Lanes }): ReactNode {
  return (
    <ol aria-label="Timeline" className={`${PLOT} relative mt-4 h-7 text-xs`}>
      {spans.map(({ lane, phase, label, from, to }) => {
        const isMeasured = phase === 'measuring';
        const name = visible(isMeasured && lanes.length > 1 ? `${label} · ${lanes[lane]?.name}` : label);
        const width = axis.place(to) - axis.place(from);
        return (
          <li
            key={`${lane} ${from}`}
            title={`${name}, ${formatDuration(to - from)}`}
            className={`@container absolute h-full overflow-hidden border-b-2 leading-6.5 ${isMeasured ? 'bg-inset font-medium' : 'border-b-edge text-muted'}`}
            style={{
              left: percent(axis.place(from)),
              width: `max(1px, ${percent(width)} - 2px)`,
              borderColor: isMeasured ? lanes[lane]?.color : undefined,
            }}
          >
            <span
              className={`block truncate px-1.5 ${isMeasured ? '@max-[2.5rem]:sr-only' : '@max-[4.25rem]:sr-only'}`}
            >
              {name}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

interface Recording extends RunTelemetry {
  machine: Machine;
  /** Among a fleet's. */
  place: number | undefined;
  error: Error | null;
  /** Nothing was recorded of any machine. */
  isEmpty: boolean;
}

/** A run's machine by its name, with what was recorded of it alone, since each has a clock of its own. */
function useMachineOf(run: Run, name: string | undefined): Recording {
  const found = run.machines?.findIndex((one) => one.name === name);
  const place = found === undefined ? undefined : Math.max(0, found);
  const machine = run.machines?.[place ?? 0] ?? run.machine;
  const { data, error } = useRunTelemetry(run, place);
  const isOwn = (span: Span): boolean => isOnMachine(run, span, machine);
  return {
    machine,
    place,
    error,
    spans: data?.spans.filter(isOwn) ?? [],
    samples: data?.samples.filter((sample) => sample.machine === place) ?? [],
    isEmpty: !data?.spans.length,
  };
}

function MachineChoice({ run, chosen }: { run: Run; chosen: Machine }): ReactNode {
  const change = useChangeState(run);
  if (!run.machines || run.machines.length < 2) return visible(chosen.name);
  return (
    <select
      aria-label="Machine whose telemetry is drawn"
      className="-my-1 h-7 max-w-48 truncate rounded-md border border-edge bg-panel px-1.5 text-ink"
      value={chosen.name}
      onChange={({ target }): void => change({ machine: target.value }, true)}
    >
      {run.machines.map(({ id, name }) => (
        <option key={id} value={name}>
          {visible(name)}
        </option>
      ))}
    </select>
  );
}

function RunCharts({ run, lanes }: { run: Run; lanes: Lanes }): ReactNode {
  const { machine, spans, samples, error, isEmpty } = useMachineOf(run, useRunSearch().machine);
  // A remote engine has none, and nor has a run with telemetry off.
  if (isEmpty) return <Problem error={error} />;
  const axis = spans.length > 0 ? runAxis(spans) : null;
  const color = lanes[run.spec.lanes.findIndex((lane) => lane.machine === machine.name)]?.color;
  const shaded = spans.filter(({ phase }) => phase === 'measuring');
  const aside = (
    <>
      <MachineChoice run={run} chosen={machine} />
      {axis && ` · ${formatDuration(axis.lengthMs)}`}
    </>
  );
  return (
    <Panel title="Telemetry" aside={aside}>
      {axis ? (
        <>
          <Spans spans={spans} axis={axis} lanes={lanes} />
          <TelemetryCharts key={machine.id} {...{ machine, color, samples, axis, shaded }} />
        </>
      ) : (
        <Blank>Nothing was recorded of this machine.</Blank>
      )}
    </Panel>
  );
}

const keyOf = (lanes: Lanes): string => lanes.map(({ name, color }) => name + color).join();

/** Drawn again only for new samples or a new Slurm node, though a run in progress changes many times a second. */
const Steady = memo(
  RunCharts,
  (a, b) =>
    a.run.status === b.run.status &&
    a.run.machines?.length === b.run.machines?.length &&
    keyOf(a.lanes) === keyOf(b.lanes),
);

export function TelemetryPanel({ view: { run, lanes } }: { view: RunView }): ReactNode {
  return <Steady key={run.id} run={run} lanes={lanes} />;
}

interface RepeatProps {
  run: Run;
  result: Result;
  /** Its lane's, which in a fleet is its machine's. */
  color: string;
  repeat: number;
  /** Of the request timeline's axis. */
  lengthMs: number;
}

/** The machine during one repeat of a point. */
export function RepeatTelemetry({ run, result, color, repeat, lengthMs }: RepeatProps): ReactNode {
  const { machine, place, spans } = useMachineOf(run, machineNameOf(run, result));
  const range = spans.findLast(({ result_id }) => result_id === result.id)?.windows[repeat];
  const { data } = useStretch(run.id, range && { ...range, machine: place });
  if (!range || !data) return null;
  return (
    <Panel title="Telemetry" aside="During these requests">
      <TelemetryCharts
        machine={machine}
        color={run.machines && color}
        samples={data.samples}
        axis={plainAxis(range.from, lengthMs)}
      />
    </Panel>
  );
}
