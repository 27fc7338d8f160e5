// Reasons to doubt a result. Each message gives the symptom, the likely cause and the remedy.
import type { Flag } from '../core/result.ts';
import type { Check, Evidence } from './checks/evidence.ts';
import { bundledTokens, hiddenReasoning, noisy, queued } from './checks/timing.ts';
import {
  cacheHit,
  failures,
  longInput,
  promptTruncated,
  shortOutput,
  syntheticWeights,
  tokensEstimated,
  tooFewRequests,
} from './checks/workload.ts';

const CHECKS: Record<string, Check> = {
  failures,
  short_output: shortOutput,
  prompt_truncated: promptTruncated,
  long_input: longInput,
  cache_hit: cacheHit,
  queued,
  noisy,
  bundled_tokens: bundledTokens,
  hidden_reasoning: hiddenReasoning,
  too_few_requests: tooFewRequests,
  tokens_estimated: tokensEstimated,
  synthetic_weights: syntheticWeights,
};

export function flagsOf(evidence: Evidence): Flag[] {
  const ok = evidence.records.filter((record) => record.status === 'ok');
  if (ok.length === 0) return [];
  const raised = Object.entries(CHECKS).flatMap(([code, check]) => {
    const message = check(ok, evidence);
    return message === null ? [] : [{ code, message }];
  });
  return [...raised, ...evidence.facts.flags];
}
