// A workload as one word, for links and pickers.

export const AGENTIC = 'agentic';

interface Lengths {
  isl: number | null;
  osl: number | null;
}

/** `8k1k`, `256-128`, `any-128` for a written prompt, or `agentic`. */
export function workloadKey({ method, isl, osl }: Lengths & { method: string }): string {
  if (method === 'inferencex-agentic') return AGENTIC;
  if (isl && osl && isl % 1024 === 0 && osl % 1024 === 0) return `${isl / 1024}k${osl / 1024}k`;
  return `${isl ?? 'any'}-${osl ?? 'any'}`;
}
