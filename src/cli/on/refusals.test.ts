import { expect, it } from 'vitest';
import { checkOn } from './refusals.ts';

const on = ['all'];

it.each([
  [{ url: ['builtin'] }, '--url'],
  [{ apiKey: ['secret'] }, '--api-key'],
  [{ header: ['A: secret'] }, '--header'],
  [{ ca: 'ca.pem' }, '--ca'],
  [{ extraBody: { api_key: 'secret' } }, 'A key in --extra-body'],
  [{ tokenizer: './tokenizer.json' }, 'A tokenizer on disk'],
  [{ dataset: 'prompts.jsonl' }, '--dataset'],
  [{ plan: 'plan.yaml' }, '--plan'],
  [{ telemetry: false }, '--no-telemetry'],
  [{ telemetryInterval: 500 }, '--telemetry-interval'],
])('refuses %j beside --on, and only there', (options, flag) => {
  expect(() => checkOn({ on, ...options })).toThrow(new RegExp(`^${flag} cannot be used with --on(?!.*secret)`));
  expect(() => checkOn(options)).not.toThrow();
});

it.each([{ hub: 'localhost:7489' }, { pin: 'ab' }, { startDeadline: 0 }])('refuses %j without --on', (options) => {
  expect(() => checkOn(options)).toThrow('goes with --on');
  expect(() => checkOn({ on, ...options, tokenizer: 'Qwen/Qwen3-8B', extraBody: { top_p: 1 } })).not.toThrow();
});
