import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { RunDetail } from '../../core/api.ts';
import { seriesColors } from '../../core/colors.ts';
import type { Phase } from '../../core/events.ts';
import { laneNames } from '../../core/lane-names.ts';
import type { LiveLane, LiveRun } from '../../core/live.ts';
import type { Result } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { pointsPerLane, specOfLane } from '../../core/run-spec.ts';
import { visible } from '../../core/text.ts';
import { useFeed } from '../data/live.ts';
import { useRunDetail } from '../data/queries.ts';
import { useKnownMembers } from '../fleet/colors.ts';
import { type Theme, useTheme } from '../shell/theme.ts';
import { type Seat, seatsOf } from './seats.ts';

/** The phase is null where the store does not tell it: the lane has results still to come. */
type LaneState = Omit<LiveLane, 'phase'> & { phase: Phase | null };

export interface LaneView extends LaneState {
  index: number;
  /** Already safe to show. */
  name: string;
  color: string;
  engine: string;
  /** Its machine, in a run across a fleet. */
  seat: Seat | undefined;
  results: Result[];
}

/** A run, the same whether it comes from the live stream or from the store. */
export interface RunView {
  run: Run;
  lanes: LaneView[];
  results: Result[];
  /** The hub is running it now, so its events arrive and it can be cancelled. */
  streamed: boolean;
}

export function hasFlag(result: Result, code: string): boolean {
  return result.flags.some((flag) => flag.code === code);
}

function storedPhase(run: Run, lane: number, results: Result[]): Phase | null {
  // Only the run's end tells that a search has no more points.
  const planned = pointsPerLane(specOfLane(run.spec, lane)) ?? (run.status === 'running' ? Infinity : 1);
  if (results.length < planned) return run.status === 'failed' || run.status === 'cancelled' ? run.status : null;
  const unfinished = results.find(({ status }) => status !== 'ok');
  return unfinished ? (unfinished.status as 'failed' | 'cancelled') : 'done';
}

/** The result that stands for a lane once it has stopped: its last good one, else its last. */
export function lastResult(results: Result[]): Result | undefined {
  return results.findLast(({ status }) => status === 'ok') ?? results.at(-1);
}

function storedLane(detail: RunDetail, index: number): LaneState {
  const results = detail.results.filter(({ lane }) => lane === index);
  const last = lastResult(results);
  const output = detail.outputs.find(({ result_id }) => result_id === last?.id);
  const phase = storedPhase(detail.run, index, results);
  return {
    phase,
    detail: phase === 'failed' ? (results.find(({ error }) => error)?.error ?? null) : null,
    progress: null,
    framework: last?.framework_raw ?? null,
    hardware: last?.hardware_raw ?? null,
    precision: last?.precision_raw ?? null,
    synthetic: results.some((result) => hasFlag(result, 'synthetic_weights')),
    load_ms: null,
    ...(results.some((result) => hasFlag(result, 'late_start')) && { late: true }),
    text: output?.text ?? '',
    reasoning: output?.reasoning ?? '',
    tokens: 0,
    tokens_exact: false,
    ttft_ms: null,
    tok_s: null,
  };
}

type Seats = (Seat | undefined)[];

function viewOf(
  { run, results }: RunDetail | LiveRun,
  states: LaneState[],
  theme: Theme,
  seats: Seats,
): Omit<RunView, 'streamed'> {
  const names = laneNames(
    run.spec,
    states.map(({ framework }) => framework),
  );
  const colors = seriesColors(seats[0] ? [] : states.map(({ hardware }) => hardware), theme);
  const lanes = states.map((state, index) => ({
    ...state,
    index,
    name: visible(names[index] as string),
    color: seats[index]?.color ?? (colors[index] as string),
    seat: seats[index],
    engine: run.spec.lanes[index]?.engine as string,
    results: results.filter(({ lane }) => lane === index),
  }));
  return { run, results, lanes };
}

export function storedView(stored: RunDetail, theme: Theme, seats = seatsOf(stored.run, [], theme)): RunView {
  const states = stored.run.spec.lanes.map((_, index) => storedLane(stored, index));
  return { ...viewOf(stored, states, theme, seats), streamed: false };
}

/** The view is null until something has arrived; `query` then says why. For the latest text, see `useStreaming`. */
export function useRunView(id: string): { view: RunView | null; query: UseQueryResult } {
  const theme = useTheme();
  const live = useFeed(({ outline }) => (outline?.run.id === id ? outline : null));
  const streamed = live?.run.status === 'running';
  const query = useRunDetail(id, streamed);
  const stored = query.data;
  // The stream stands in until the store has the ending, so that nothing blinks as a run finishes.
  const isLive = live !== null && (stored ? stored.run.status === 'running' : streamed);
  const run = (isLive ? live : stored)?.run;
  const members = useKnownMembers();
  const seats = useMemo(() => (run ? seatsOf(run, members, theme) : []), [run, members, theme]);
  const view = useMemo(() => {
    if (isLive) return { ...viewOf(live, live.lanes, theme, seats), streamed };
    return stored ? storedView(stored, theme, seats) : null;
  }, [isLive, live, stored, streamed, theme, seats]);
  return { query, view };
}

/** The lane as of its latest token. One that is not `watched` stays as its view has it, and costs nothing. */
export function useStreaming({ run, streamed }: RunView, lane: LaneView, watched: boolean): LaneView {
  const latest = useFeed(({ live }) =>
    streamed && watched && live?.run.id === run.id ? live.lanes[lane.index] : null,
  );
  return latest ? { ...lane, ...latest } : lane;
}
