import type { MemberView } from '../../core/fleet/member.ts';
import { modelRows } from '../../core/fleet/model-table.ts';
import type { ModelTable } from '../../core/fleet/models.ts';
import { type Headed, headingOf } from '../../core/fleet/table-heading.ts';
import { COMFYUI } from '../../core/image/defaults.ts';
import { listCheckpoints, requiredModels } from '../../store/model-policy.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';

type Listed = Headed & Pick<MemberView, 'engines'>;

/** Its checkpoints have a table of their own, and no engine could pull one that was required here. */
const withoutComfy = (machine: Listed): Listed => ({
  ...machine,
  engines: machine.engines.filter(({ kind }) => kind !== COMFYUI),
});

export async function modelTable(store: Store, machines: readonly Listed[]): Promise<ModelTable> {
  return {
    machines: machines.map(headingOf),
    models: modelRows(machines.map(withoutComfy), await requiredModels(store), await loadRegistry(store)),
    // An address may hold a token.
    checkpoints: (await listCheckpoints(store)).map(({ url: _, ...checkpoint }) => checkpoint),
  };
}
