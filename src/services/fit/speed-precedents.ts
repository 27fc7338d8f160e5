// Which of a machine's earlier results say something of a model's speed on a target.
import type { Precedent } from '../../core/fit/speed.ts';
import type { Device } from '../../core/fit/speed-pace.ts';
import { bytesOf } from '../../core/fit/speed-work.ts';
import { hasFlag } from '../../core/flags.ts';
import { isWeightsFlag } from '../../core/fleet/weights-flags.ts';
import { plural } from '../../core/format.ts';
import { type CeilingFacts, ceilingFactsOf } from '../../core/registry/ceiling.ts';
import type { Result } from '../../core/result.ts';
import type { SpeedQuestion } from './speed.ts';

const MOST = 20;

/** Flags that leave the time between tokens unbiased. */
const HARMLESS = ['synthetic_weights', 'cache_hit', 'too_few_requests', 'cpu_fallback', 'noisy', 'late_start'];

/** As it is named in a note. Two builds of llama.cpp can differ fivefold, so engines are never pooled. */
function engineOf({ engine, framework }: Result): string {
  if (engine?.kind === 'builtin') return 'the built-in engine';
  if (engine?.kind === 'ollama') return 'Ollama';
  return { 'llama.cpp': 'llama-server', vllm: 'vLLM', sglang: 'SGLang' }[framework ?? ''] ?? 'its server';
}

const OWN_ENGINE: Record<string, string> = { ollama: 'Ollama', shape: 'the built-in engine' };

function isOnTarget(result: Result, facts: CeilingFacts, { anatomy, machine, target }: SpeedQuestion): boolean {
  if (['vLLM', 'SGLang'].includes(engineOf(result)) !== (anatomy.format === 'safetensors')) return false;
  if (target.memory === 'system') return facts.on === 'cpu' && facts.variant?.cores === machine?.cores;
  if (facts.on === 'cpu' || target.is_slice) return false;
  if (target.hardware !== null) return [result.hardware, facts.variant?.hardware].includes(target.hardware);
  return machine?.gpus?.some(({ name, vendor }) => vendor === target.vendor && name === result.hardware_raw) ?? false;
}

/** `results` are newest first. Those of the model's own engine are taken, or else of the one that ran last. */
export function precedentsOf(
  results: readonly Result[],
  question: SpeedQuestion,
  device: Device,
): { precedents: Precedent[]; note: string } {
  const found = results.flatMap((result) => {
    const facts = ceilingFactsOf(result);
    const { median_intvty: tok_s, bandwidth_gb_s } = result.metrics;
    // A later probe may be truer than the one that the result has, and the memory is the same.
    const gb_s = device.kind === 'cpu' ? device.gb_s : bandwidth_gb_s;
    if (!facts || !tok_s || !gb_s || !isOnTarget(result, facts, question)) return [];
    // What beat the ceiling did not come from memory, as a larger model's bytes would.
    const isSound =
      result.flags.every((flag) => HARMLESS.includes(flag.code) || isWeightsFlag(flag)) &&
      tok_s * bytesOf(facts.work) <= gb_s * 1e9;
    const then = { ...device, gb_s, exchanges: facts.parallel > 1 };
    return [
      { engine: engineOf(result), isSound, isNoisy: hasFlag(result, 'noisy'), work: facts.work, device: then, tok_s },
    ];
  });
  const sound = found.filter(({ isSound }) => isSound);
  const engine = (sound.find((one) => one.engine === OWN_ENGINE[question.anatomy.source]) ?? sound[0])?.engine;
  const own = sound.filter((one) => one.engine === engine);
  // On a shared or virtual machine most runs are noisy, and one of those still says more than none.
  const steady = own.filter(({ isNoisy }) => !isNoisy);
  const precedents = (steady.length > 0 ? steady : own).slice(0, MOST);
  if (engine) {
    return {
      precedents,
      note: `The speed is narrowed by ${plural(precedents.length, steady.length > 0 ? 'earlier result' : 'noisy result')} of ${engine} here.`,
    };
  }
  const doubt = found.length > 0 ? ` Those so far were flagged, or beat the ceiling.` : '';
  return { precedents, note: `A race on this machine would narrow the speed's range.${doubt}` };
}
