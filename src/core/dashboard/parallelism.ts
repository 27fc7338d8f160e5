// How a deployment splits its model, in the few letters that its users write.
import type { Result } from '../result.ts';

type Setup = Result['setup'];

const WIDTHS = Object.entries({ tp: 'TP', pp: 'PP', ep: 'EP', dcp_size: 'DCP', pcp_size: 'PCP' });

function poolOf(setup: Setup, side: string): string {
  const widths = WIDTHS.flatMap(([field, letters]) => {
    const width = Number(setup[side + field]);
    return width > 1 || (field === 'tp' && width === 1) ? [letters + width] : [];
  });
  const workers = Number(setup[`${side}workers`]);
  const shape = [...widths, ...(setup[`${side}dp_attention`] === true ? ['DPA'] : [])].join(' ');
  return shape && workers > 1 ? `${workers}×${shape}` : shape;
}

function splitOf({ setup, disagg }: Pick<Result, 'setup' | 'disagg'>): string {
  // Most have none, and looking for each by a name that must be put together is slow.
  const hasPools = Object.keys(setup).some((name) => /^(?:prefill|decode)_/.test(name));
  const [prefill, decode] = hasPools ? [poolOf(setup, 'prefill_'), poolOf(setup, 'decode_')] : ['', ''];
  if (prefill && decode) return `${prefill} → ${decode}`;
  if (!disagg) return poolOf(setup, '') || prefill || decode;
  // The `tp` of an early disaggregated row is its count of GPUs, and no width.
  return setup.prefill_gpus && setup.decode_gpus ? `${setup.prefill_gpus} → ${setup.decode_gpus} GPUs` : '';
}

/** `TP8 EP8 DPA`, or for two pools `2×TP4 → TP16 EP16`. Null where the result does not say. */
export function parallelismOf(result: Pick<Result, 'setup' | 'disagg'>): string | null {
  const { offloading, offload_backend } = result.setup;
  const offload = offloading === true ? `+${typeof offload_backend === 'string' ? offload_backend : 'offload'}` : '';
  return [splitOf(result), offload].filter(Boolean).join(' ') || null;
}
