import type { SavedPrompt } from './preferences.ts';

/** Each asks for more than a race lets a model write, so that every lane does the same work. */
export const SAMPLE_PROMPTS: SavedPrompt[] = [
  {
    name: 'Story',
    text:
      'Write a long short story about a lighthouse keeper who finds that the ships have started to signal back in a ' +
      'code that nobody taught them. Give it three acts, plenty of dialogue and an ending that is earned.',
  },
  {
    name: 'Code',
    text:
      'Write a complete Python module for a least-recently-used cache whose entries also expire. Make it safe for ' +
      'threads, annotate every type, explain each design choice in comments, and follow it with a full test suite.',
  },
  {
    name: 'Explanation',
    text:
      'Explain in depth why a language model generates text more slowly than it reads a prompt. Cover memory ' +
      'bandwidth, the KV cache, batching and quantisation, with a worked example for each.',
  },
  {
    name: 'Reasoning',
    text:
      'A car loses 0.08 seconds a lap for every lap that its tyres have run, and a pit stop costs 22 seconds. The race ' +
      'is 57 laps long. Work out, step by step, the time lost with no stop and with one, two and three, say on which ' +
      'laps to stop, and then check each figure by another method.',
  },
  {
    name: 'JSON',
    text:
      'Produce a JSON array of forty imaginary mountain huts. Give each a name, an altitude in metres, a number of ' +
      'beds, the months in which it is open and a description of two sentences. Output nothing but the JSON.',
  },
  {
    name: 'Languages',
    text:
      'Write a detailed page on how to bake a loaf of bread at home. Then translate the whole page into Spanish, ' +
      'German, Japanese and Hindi, one after another.',
  },
];
