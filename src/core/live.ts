import type { Phase, Progress, RunEvent, Streaming } from './events.ts';
import type { Result } from './result.ts';
import type { Run } from './run.ts';

export interface LiveLane extends Streaming {
  phase: Phase;
  detail: string | null;
  progress: Progress | null;
  framework: string | null;
  hardware: string | null;
  precision: string | null;
  synthetic: boolean;
  load_ms: number | null;
}

/** A run as its watchers see it. The hub, the page and the terminal all fold events into this. */
export interface LiveRun {
  run: Run;
  lanes: LiveLane[];
  results: Result[];
}

/** The store keeps all of the text; a watcher needs only the end of it. */
const TEXT_KEPT = 50_000;

const NO_REQUEST = { text: '', reasoning: '', tokens: 0, tokens_exact: false, ttft_ms: null, tok_s: null };

const WAITING: LiveLane = {
  phase: 'waiting',
  detail: null,
  progress: null,
  framework: null,
  hardware: null,
  precision: null,
  synthetic: false,
  load_ms: null,
  ...NO_REQUEST,
};

export function applyEvent(live: LiveRun | null, event: RunEvent): LiveRun | null {
  if (event.type === 'started') {
    return { run: event.run, lanes: event.run.spec.lanes.map(() => WAITING), results: [] };
  }
  if (live === null) return null;
  if (event.type === 'ended') return { ...live, run: event.run };
  if (event.type === 'result') return { ...live, results: [...live.results, event.result] };

  const lane = live.lanes[event.lane];
  if (!lane) return live;
  const { type, lane: index, ...fields } = event;
  const next = { ...lane, ...(type === 'request' ? NO_REQUEST : fields) };
  if (event.type === 'text') {
    next.text = (lane.text + event.text).slice(-TEXT_KEPT);
    next.reasoning = (lane.reasoning + event.reasoning).slice(-TEXT_KEPT);
  }
  return { ...live, lanes: live.lanes.with(index, next) };
}
