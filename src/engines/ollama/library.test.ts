import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type PullStep, pullReader } from './library.ts';

const streamOf = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

const PULL = [
  { status: 'pulling manifest' },
  { status: 'pulling a', digest: 'sha256:a', total: 900 },
  { status: 'pulling a', digest: 'sha256:a', total: 900, completed: 900 },
  { status: 'pulling b', digest: 'sha256:b', total: 100, completed: 40 },
  { status: 'verifying sha256 digest' },
];

function stepsOf(...pieces: string[]) {
  const steps: PullStep[] = [];
  const reader = pullReader('http://ollama.invalid', 'tiny', (step) => steps.push(step));
  for (const piece of pieces) reader.read(piece, 0);
  reader.end();
  return steps.map(({ stage, progress }) => (progress ? `${progress.done}/${progress.total}` : stage));
}

test('progress is summed over the layers, wherever the stream is split', () => {
  const text = streamOf([...PULL, { status: 'success' }]);
  fc.assert(
    fc.property(fc.nat(text.length), (at) => {
      const steps = stepsOf(text.slice(0, at), text.slice(at));
      expect(steps).toEqual(['finding', '0/900', '900/900', '940/1000', 'checking', 'checking']);
    }),
  );
});

test('only `success` is one', () => {
  expect(() => stepsOf(streamOf(PULL))).toThrow(/ollama.invalid/);
  expect(() => stepsOf(streamOf([...PULL, { error: 'write: no space left on device' }]))).toThrow(/disk.*is full/);
  expect(() => stepsOf(streamOf([{ error: '412: requires a newer version of Ollama' }]))).toThrow(/Update Ollama/);
});
