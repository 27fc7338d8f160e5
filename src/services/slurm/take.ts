// Stores what a task has delivered, whether it came through the shared folder, to the hub, or both ways.
import { canonical } from '../../core/canonical.ts';
import { hardwareOf } from '../../core/compare/machines.ts';
import { PitwallError } from '../../core/errors.ts';
import type { Machine } from '../../core/machine.ts';
import type { Flag, RawResult } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { nodeOf } from '../../core/telemetry/whose.ts';
import { deleteResult, insertResult, resultsOfLane } from '../../store/results.ts';
import { endRun, runById } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { insertSlurmRun, setNodes, slurmRunOf } from '../../store/slurm.ts';
import { replaceTelemetry } from '../../store/telemetry.ts';
import { badDelivery, readDelivery, supersedes } from './delivery.ts';

/** A node is listed once for each set of its GPUs, since a sample has a reading for each GPU of its machine. */
async function placeAmongNodes(store: Store, run: Run, node: Machine): Promise<number> {
  const { machines = [] } = run;
  const buses = ({ gpus }: Machine): string => canonical(gpus?.map(({ bus, index }) => [bus, index]) ?? null);
  const isSameHost = ({ name }: Machine): boolean => name === node.name || name.startsWith(`${node.name} (`);
  const found = machines.findIndex((one) => isSameHost(one) && buses(one) === buses(node));
  if (found >= 0) return found;
  const name = machines.some(isSameHost)
    ? `${node.name} (GPU ${node.gpus?.map(({ index }) => index).join('+')})`
    : node.name;
  const id = machines.some((one) => one.id === node.id) ? `${node.id}-${machines.length}` : node.id;
  await setNodes(store, { ...run, machines: [...machines, { ...node, id, name }] });
  return machines.length;
}

/** A task that is requeued or resubmitted may get another node, and its lane's points are still drawn as one curve. */
function unlikeNode(run: Run, lane: readonly RawResult[], node: Machine): Flag[] {
  const other = lane
    .flatMap((result) => (result.status === 'ok' && nodeOf(run, result)) || [])
    .find((one) => hardwareOf(one) !== hardwareOf(node));
  if (!other) return [];
  const message =
    `It ran on ${node.name} (${hardwareOf(node)}), and other points of its sweep on ${other.name} (${hardwareOf(other)}), ` +
    'so they are not one curve. Keep the plan to one kind of node, with `constraint`, `gpus` or `nodelist` in its ' +
    '`slurm` section, and run it with --fresh.';
  return [{ code: 'unlike_nodes', message }];
}

/** Whether it was stored, which it is not where the same try or a better one is. */
export async function takeDelivery(outer: Store, runId: string, pieces: AsyncIterable<string>): Promise<boolean> {
  const { result, node, spans, samples, records, close } = await readDelivery(pieces);
  const take = async (store: Store): Promise<boolean> => {
    const { run } = (await slurmRunOf(store, runId)) ?? {};
    if (!run)
      throw new PitwallError('not_found', `There is no run ${result.run_id} on Slurm. \`pitwall slurm\` lists them.`);
    if (result.run_id !== run.id || !run.spec.lanes[result.lane]) throw badDelivery('it is of another run');
    const lane = await resultsOfLane(store, run.id, result.lane);
    const earlier = lane.find(({ id }) => id === result.id);
    if (!supersedes(result, earlier)) return false;
    const machine = node ? await placeAmongNodes(store, run, node) : undefined;
    if (earlier) await deleteResult(store, earlier.id);
    const flags = [...result.flags, ...(node && result.status === 'ok' ? unlikeNode(run, lane, node) : [])];
    await insertResult(store, { ...result, flags, details: { ...result.details, node: machine } }, records);
    const placed = <T>(one: T): T => ({ ...one, machine });
    await replaceTelemetry(store, run.id, { spans: spans.map(placed), samples: samples.map(placed) });
    return true;
  };
  return outer.transaction().execute(take).finally(close);
}

/** On a hub: adds a run, or says how it stands now. */
export function takeRun(outer: Store, run: Run): Promise<void> {
  return outer.transaction().execute(async (store) => {
    const known = await slurmRunOf(store, run.id);
    if (known) return endRun(store, run);
    if ((await runById(store, run.id)) === null) return insertSlurmRun(store, { ...run, machines: undefined });
    throw new PitwallError('busy', `The hub has an imported copy of run ${run.id}. Delete that, and deliver again.`);
  });
}
