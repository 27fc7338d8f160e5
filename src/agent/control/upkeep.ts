// What an agent does to an engine unasked: starting it with the agent, keeping it warm, and stopping it when idle.
import { formatNumber } from '../../core/format.ts';
import { sameModel } from '../../engines/ollama/models.ts';
import { ACTIONS, type Scene } from './actions.ts';
import type { ControlledEngine } from './engine.ts';
import { loadedModels } from './ollama.ts';

export interface Pace {
  /** Before each restart in a row. When these are used up, it is left stopped. */
  backoffMs: readonly number[];
  /** Between looks at what is kept warm. An engine that lasted this long was not crashing in a loop. */
  checkMs: number;
  /** After a run, and between asking whether the machine is still being timed. */
  settleMs: number;
}

export const PACE: Pace = { backoffMs: [1000, 2000, 5000, 15_000, 30_000], checkMs: 60_000, settleMs: 2000 };

/** Runs a chore in the engine's turn. Resolves to its error, or to `deferred` while the machine is being timed. */
export type RunChore = (chore: (scene: Scene) => Promise<void>) => Promise<{ error: string | null } | 'deferred'>;

export class Upkeep {
  readonly #engine: ControlledEngine;
  readonly #run: RunChore;
  readonly #pace: Pace;
  #timer: NodeJS.Timeout | undefined;
  #failures = 0;
  /** How it last ended unasked. */
  #crash: string | null = null;
  #mustStart: boolean;
  /** A run may have put another model in its place, which is then no one's to lose. */
  #mustLoad = true;
  #holds = 0;
  #isClosed = false;

  constructor(engine: ControlledEngine, run: RunChore, pace: Pace) {
    this.#engine = engine;
    this.#run = run;
    this.#pace = pace;
    this.#mustStart = engine.config.autostart;
    engine.onCrash = (upMs): void => {
      this.#crash = engine.note;
      if (upMs >= pace.checkMs) this.#failures = 0;
      this.#retry();
    };
    if (this.#mustStart || engine.keepWarm) this.#in(0);
  }

  afterAction(): void {
    this.#mustStart = false;
    this.#failures = 0;
    this.#crash = null;
    this.#rest();
  }

  afterRun(): void {
    this.#mustLoad = true;
    this.#defer();
  }

  /** It is in use until the result is called. */
  hold(): () => void {
    this.#holds++;
    return (): void => {
      this.#holds--;
      this.#defer();
    };
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #in(ms: number | null): void {
    clearTimeout(this.#timer);
    if (ms !== null && !this.#isClosed) this.#timer = setTimeout(() => void this.#tend(), ms).unref();
  }

  #rest(): void {
    const { keepWarm, phase, config } = this.#engine;
    this.#in(keepWarm ? this.#pace.checkMs : phase === 'running' ? config.idleMs : null);
  }

  /** A run counts as use, so an idle engine's time begins again. */
  #defer(): void {
    if (this.#mustStart || this.#engine.keepWarm) this.#in(this.#pace.settleMs);
    else this.#rest();
  }

  #retry(): void {
    const engine = this.#engine;
    const isOursToStart = engine.keepWarm && engine.config.launch !== null && engine.phase === 'stopped';
    const waitMs = this.#pace.backoffMs[this.#failures++];
    if (waitMs === undefined && isOursToStart) {
      engine.cool();
      engine.remark(`It failed ${this.#failures} times in a row, and is no longer kept warm. ${engine.note}`);
    }
    if (engine.keepWarm && waitMs !== undefined) this.#in(waitMs);
    else this.#rest();
  }

  async #tend(): Promise<void> {
    const outcome = await this.#run((scene) => this.#chore(scene));
    if (outcome === 'deferred') this.#defer();
    else if (outcome.error === null) this.#rest();
    else {
      this.#engine.remark(outcome.error);
      this.#retry();
    }
  }

  async #chore(scene: Scene): Promise<void> {
    const { engine, steps } = scene;
    const { config, warmModel } = engine;
    const [mustStart, mustLoad] = [this.#mustStart, this.#mustLoad];
    this.#mustStart = false;
    if (!engine.keepWarm && !mustStart) {
      if (engine.phase !== 'running' || config.idleMs === null || this.#holds > 0) return;
      await engine.stop();
      engine.remark(`It was stopped after ${formatNumber(config.idleMs / 1000)} s without a run.`);
      return;
    }
    const isUp = ['running', 'external'].includes(await engine.state(steps.signal));
    if (isUp && warmModel === null) return;
    if (isUp && warmModel !== null && !mustLoad) {
      const loaded = await loadedModels(config, steps.signal);
      // Someone is using another, and the two would push each other out by turns.
      if (loaded.length > 0 && !loaded.some((model) => sameModel(model, warmModel))) return;
    }
    await ACTIONS.start(scene, { keep: true });
    this.#mustLoad = false;
    if (this.#crash === null) engine.note = null;
    else if (!isUp) engine.remark(`${this.#crash} It was started again.`);
  }
}
