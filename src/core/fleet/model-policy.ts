// How far a fleet is from its policy. Excluded machines do not count.
import { formatCount, plural } from '../format.ts';
import type { ModelCell, ModelTable } from './models.ts';

function requiredCells({ machines, models }: ModelTable): ModelCell[] {
  return models.flatMap(({ required, cells }) => cells.filter((_, at) => required && !machines[at]?.excluded));
}

/** How many downloads a sync of everything would start. */
export function syncableIn(table: ModelTable): number {
  return requiredCells(table).filter(({ state, can_sync }) => state === 'missing' && can_sync).length;
}

export function policyVerdict(table: ModelTable): string {
  const required = table.models.filter((row) => row.required).length;
  if (required === 0) return 'No model is required.';
  const cells = requiredCells(table);
  const machinesWith = (state: ModelCell['state']): number =>
    new Set(cells.filter((cell) => cell.state === state).map(({ machine }) => machine)).size;
  const [lacking, unknown] = [machinesWith('missing'), machinesWith('unknown')];
  const faults = [
    lacking > 0 &&
      `${plural(lacking, 'machine')} ${lacking === 1 ? 'lacks' : 'lack'} ${required === 1 ? 'it' : 'some'}`,
    unknown > 0 && `${plural(unknown, 'machine')} could not be checked`,
  ].filter(Boolean);
  const whole = cells.length === 0 ? 'no machine is included' : `every machine has ${required === 1 ? 'it' : 'them'}`;
  return `${formatCount(required)} ${required === 1 ? 'model is' : 'models are'} required: ${faults.join(', and ') || whole}.`;
}
