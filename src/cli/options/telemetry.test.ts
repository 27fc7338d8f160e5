import { Command } from 'commander';
import { expect, it } from 'vitest';
import { samplingOf, telemetryOptions, toKept } from './telemetry.ts';

function sampling(args: string[], env: NodeJS.ProcessEnv = {}) {
  const command = telemetryOptions(new Command().exitOverride().configureOutput({ writeErr: () => {} }));
  return samplingOf(command.option('--telemetry-samples <n>', '', toKept).parse(args, { from: 'user' }).opts(), env);
}

it('samples every second and keeps 120, unless told otherwise', () => {
  expect(sampling([])).toEqual({ intervalMs: 1000, keep: 120 });
  expect(sampling(['--telemetry-interval', '250ms', '--telemetry-samples', '30'])).toEqual({
    intervalMs: 250,
    keep: 30,
  });
});

it('is turned off by its flag or its variable, and a flag wins', () => {
  const off = { PITWALL_TELEMETRY: '0' };
  expect([sampling(['--no-telemetry']), sampling([], off)]).toEqual([null, null]);
  expect(sampling(['--telemetry-interval', '2'], off)?.intervalMs).toBe(2000);
});

it.each(['interval=0', 'interval=1000', 'interval=soon', 'samples=0', 'samples=1.5', 'samples=1e9'])(
  'refuses %s',
  (given) => {
    expect(() => sampling([`--telemetry-${given}`])).toThrow(/Give .* from /);
  },
);
