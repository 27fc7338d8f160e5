// What keeps the lanes of a run across machines from being a fair comparison of those machines.
import { measuredWeights, type Weights, weightsDifferences } from '../../core/fleet/weights.ts';
import type { Flag } from '../../core/result.ts';
import { listSome } from '../../core/text.ts';
import type { LaneView, RunView } from './view.ts';

const CODES = { model: 'different_models', quantization: 'different_quantisation', digest: 'different_digests' };

function weightsOf({ lanes, results }: RunView): Flag[] {
  const measured = weightsDifferences(
    measuredWeights(
      results,
      lanes.map(({ name }) => name),
    ),
  );
  // A lane tells its quantisation as it loads, long before it has a result.
  const loaded = lanes
    .filter(({ phase }) => phase !== 'failed')
    .map(({ name, precision }): Weights => {
      return { name, model: '', key: null, quantization: precision, digest: null, digestOf: 'file' };
    });
  const early = measured.some(({ what }) => what === 'quantization') ? [] : weightsDifferences(loaded);
  return [...measured, ...early].map(({ what, message }) => ({ code: CODES[what], message }));
}

/** By its results once it has some, since those tell how things stood at the time. */
function isSharing({ results, seat }: LaneView, isRunning: boolean): boolean {
  if (results.length === 0) return isRunning && Boolean(seat?.sharers.length);
  return results.some(({ flags }) => flags.some(({ code }) => code === 'shared_host'));
}

function sharingOf({ run, lanes }: RunView): Flag[] {
  const sharing = lanes.filter((lane) => isSharing(lane, run.status === 'running'));
  const names = [...new Set(sharing.flatMap(({ seat }) => seat?.name ?? []))];
  if (names.length === 0) return [];
  const message =
    `Lanes on ${listSome(names, 4)} share their hardware, which slows them, and no energy is given. ` +
    'To time a machine, run it by itself.';
  return [{ code: 'shared_host', message }];
}

/** A lane's card names its machine's hardware, which may not be what did the work. */
function unplacedOf({ lanes }: RunView): Flag[] {
  const unplaced = lanes.filter(({ results }) =>
    results.some(({ status, machine_id }) => status === 'ok' && !machine_id),
  );
  const names = [...new Set(unplaced.flatMap(({ seat }) => seat?.name ?? []))];
  if (names.length === 0) return [];
  const message =
    `No engine's process was found on ${listSome(names, 4)}. It may be behind a tunnel or on another host, so the ` +
    'figures may not be of the hardware that is named here.';
  return [{ code: 'engine_not_located', message }];
}

/** On one machine, a difference of weights is what the run is about. */
export function cautionsOf(view: RunView): Flag[] {
  const isAcross = new Set(view.lanes.map(({ seat }) => seat)).size > 1;
  return [...(isAcross ? [...weightsOf(view), ...sharingOf(view)] : []), ...unplacedOf(view)];
}
