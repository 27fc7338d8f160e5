import { spawnSync } from 'node:child_process';
import { type Summary, summarize } from '../src/core/stats.ts';
import { BIN, type Finding } from './support.ts';

function time(args: string[]): number {
  // Reading extra certificates adds the same delay to both, which would flatter the ratio.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const start = performance.now();
  if (spawnSync(process.execPath, args, { env }).status !== 0) throw new Error(`${args.join(' ')} failed`);
  return performance.now() - start;
}

export async function startup(): Promise<Finding[]> {
  const pairs = Array.from({ length: 40 }, () => ({ node: time(['-e', '0']), help: time([BIN, '--help']) }));
  const median = (key: 'node' | 'help'): number => (summarize(pairs.map((pair) => pair[key])) as Summary).median;
  const ratio = median('help') / median('node');
  const measured = `${ratio.toFixed(2)}× (${median('help').toFixed(0)} ms against ${median('node').toFixed(0)})`;
  return [{ name: '--help against node -e 0', measured, target: 'at most 3×', met: ratio <= 3 }];
}
