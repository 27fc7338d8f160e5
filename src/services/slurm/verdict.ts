// What stands for the points that a task which has ended did not measure.
import { stripVTControlCharacters } from 'node:util';
import { NOT_TRIED } from '../../core/errors.ts';
import type { RawResult } from '../../core/result.ts';
import { maskText, secretsIn } from '../../core/secrets.ts';
import type { Lane, PlanSpec, SweepSpec } from '../../core/spec.ts';
import { oneLine } from '../../core/text.ts';
import { redact } from '../../engines/http/redact.ts';
import { localPlacement, type Placement } from '../../jobs/placement.ts';
import { emptyResult } from '../../jobs/result.ts';
import type { Submission, TaskLanes } from '../../store/slurm.ts';
import { pointsLeft } from '../plan/left.ts';
import type { RunOf } from '../record/record-run.ts';
import { stamped } from './delivery.ts';
import type { Mark } from './folder.ts';
import type { TaskState } from './states.ts';

const TAIL_CHARACTERS = 600;

/** All that is known of a task that has ended. `state` is absent once Slurm has forgotten it. */
export interface Remains extends TaskLanes {
  state: TaskState | undefined;
  mark: Mark | null;
  log: { path: string; tail: string | null };
}

const ENDINGS: Record<string, [what: string, remedy?: string]> = {
  TIMEOUT: ['reached its time limit', 'Raise `time`'],
  OUT_OF_MEMORY: ['ran out of memory', 'Raise `memory`'],
  NODE_FAIL: ['lost its node'],
  BOOT_FAIL: ['had a node that did not boot'],
  PREEMPTED: ['was preempted'],
  DEADLINE: ['could not end by its deadline', 'Raise `deadline`'],
  CANCELLED: ['was cancelled outside Pitwall'],
  FAILED: ['failed'],
  COMPLETED: ['ended without measuring this'],
};

/** What slurmstepd writes into the log, which outlasts the controller's memory. */
const LOGGED: [state: string, line: RegExp][] = [
  ['OUT_OF_MEMORY', /oom[-_]kill event|[Ee]xceeded job memory limit/],
  ['TIMEOUT', /\*\*\* .* DUE TO TIME LIMIT/],
  ['NODE_FAIL', /\*\*\* .* DUE TO NODE FAILURE/],
  ['PREEMPTED', /\*\*\* .* DUE TO PREEMPTION/],
  ['CANCELLED', /\*\*\* JOB .* CANCELLED AT \S+ \*\*\*/],
];

/** A requeued task adds to its log, and only its last start counts. */
export function stateInLog(tail: string | null): string | undefined {
  const last = tail?.split(/^Task \d+ of run \w+ starts on /m).at(-1) ?? '';
  return LOGGED.find(([, line]) => line.test(last))?.[0];
}

/** Set-up lines may print anything. */
function endOf({ path, tail }: Remains['log']): string {
  if (tail === null) return `It left no log, so check that the nodes can write to ${path}.`;
  const secrets = secretsIn(process.env).filter(({ length }) => length >= 8);
  const text = maskText(secrets.reduce(redact, stripVTControlCharacters(tail))).trim();
  if (text === '') return `Its log, ${path}, is empty.`;
  const end = text.length > TAIL_CHARACTERS ? text.slice(-TAIL_CHARACTERS).replace(/^.*\n(?=.)/, '') : text;
  return `Its log is ${path}, which ends: ${oneLine(end, TAIL_CHARACTERS)}`;
}

function causeOf(name: string, word: string | undefined, { state, mark, log }: Remains): string {
  const node = state?.node ?? mark?.node.name;
  const hasStarted = node !== undefined || log.tail !== null;
  const [what, remedy] = ENDINGS[word ?? ''] ?? ['ended, and Slurm no longer knows why'];
  const facts = [word, state?.reason, state?.exit].filter(Boolean).join(', ');
  const how = `${node ? ` on ${node}` : ''} ${hasStarted ? what : `never started: it ${what}`}${facts && ` (${facts})`}`;
  const next = remedy ? `${remedy} in the plan's \`slurm\` section, and resubmit it.` : 'Resubmit it.';
  return `Slurm task ${name}${how}. ${next}${hasStarted ? ` ${endOf(log)}` : ''}`;
}

/** A failure is the node's, and of no node if there was none. It is never that of the machine that submitted it. */
function placementOf({ mark, state }: Remains, { cluster }: Submission): Placement {
  if (mark) return localPlacement(null, mark.node);
  return {
    machine: state?.node ?? `Slurm${cluster ? ` (${cluster})` : ''}`,
    machine_id: null,
    hardware_raw: null,
    gpus: null,
  };
}

/** Only the first is a failure in Reliability: a task that is killed counts once, however much it had left. */
export function standInsFor(
  run: RunOf<PlanSpec>,
  submission: Submission,
  remains: Remains,
  stored: readonly RawResult[],
): RawResult[] {
  const { task, lanes, state, mark, log } = remains;
  const word = state?.state ?? stateInLog(log.tail);
  const isCancelled = submission.cancelled && (word ?? 'CANCELLED') === 'CANCELLED';
  const isOfThisTry = ({ details }: RawResult): boolean => details.slurm_round === submission.round;
  const own = stored.filter(({ lane }) => lanes.includes(lane));
  if (own.some((result) => isOfThisTry(result) && result.details.stand_in)) return [];

  const when = { slurm_job: `${submission.job ?? '?'}_${task}`, slurm_round: submission.round };
  const stamp = (result: RawResult): RawResult =>
    stamped(result, { ...when, slurm_restarts: mark?.restarts ?? 0, stand_in: true });
  const cause = isCancelled ? null : causeOf(when.slurm_job, word, remains);
  // The kernel may kill only the server, and the task then goes on without knowing why it ended.
  const struck = word === 'OUT_OF_MEMORY' && own.find((result) => isOfThisTry(result) && result.status === 'failed');
  const explained = struck ? [stamp({ ...struck, error: cause })] : [];

  const missing = lanes.flatMap((index) => {
    const spec = run.spec.sweeps[index] as SweepSpec;
    // Only its task knows when a search is over.
    if (spec.find_max && mark?.finished) return [];
    const had = own.filter((one) => one.lane === index && (one.status === 'ok' || isOfThisTry(one) || isCancelled));
    const setting = { index, lane: spec.lanes[0] as Lane, facts: null, placement: placementOf(remains, submission) };
    return pointsLeft(spec, had).map((point) => ({ spec, setting, point }));
  });
  const date = run.started_at.slice(0, 10);
  const blanks = missing.map(({ spec, setting, point }, position) => {
    const error = cause !== null && position + explained.length > 0 ? NOT_TRIED + cause : cause;
    return stamp(emptyResult({ run_id: run.id, date, spec }, setting, point, error));
  });
  return [...explained, ...blanks];
}
