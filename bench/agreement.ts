import type { RunWithResults } from '../src/core/api.ts';
import { DEFAULT_SHAPE } from '../src/core/defaults.ts';
import { findPart } from '../test/support/parts.ts';
import { startLlamaServer, startRealOllama } from '../test/support/real-engines.ts';
import { type Finding, pitwall } from './support.ts';

const RACE = '--isl 128 --max-tokens 256 --repeat 5'.split(' ');

/** Pitwall's generation speed against the figure that the engine gives for the same requests. */
export async function agreement(folder: string): Promise<Finding[]> {
  const { path } = await pitwall<{ path: string }>('shapes', DEFAULT_SHAPE);
  const findings: Finding[] = [];
  for (const part of ['ollama', 'llama-server'] as const) {
    const program = findPart(part);
    if (!program) continue;
    const engine = await (part === 'ollama'
      ? startRealOllama(program, path, folder, 1)
      : startLlamaServer(program, path));
    try {
      const { results } = await pitwall<RunWithResults>('race', '--model', engine.model, '--url', engine.url, ...RACE);
      const { median_intvty: ours = Number.NaN, engine_generation_tok_s: theirs = Number.NaN } =
        results[0]?.metrics ?? {};
      const percent = 100 * (ours / theirs - 1);
      findings.push({
        name: `Generation speed against ${part}'s own`,
        measured: `${percent.toFixed(2)}% (${ours.toFixed(1)} tok/s against ${theirs.toFixed(1)})`,
        target: 'within 2%',
        met: Math.abs(percent) <= 2,
      });
    } finally {
      await engine.stop();
    }
  }
  return findings;
}
