import { expect, it } from 'vitest';
import { incompatibility, versionGap } from './versions.ts';

const speaking = (oldest_protocol: number, protocol: number) => ({ version: '1.0.0', protocol, oldest_protocol });

it('lets two releases work together when they share a protocol', () => {
  expect(incompatibility(speaking(1, 3), speaking(3, 5))).toBeNull();
  expect(incompatibility(speaking(3, 5), speaking(1, 3))).toBeNull();
  expect(incompatibility(speaking(1, 2), speaking(3, 5))).toContain('Update the hub');
  expect(incompatibility(speaking(3, 5), speaking(1, 2))).toContain('Update the agent');
});

it.each([
  ['0.9.0', '0.10.0'],
  ['1.0.0-rc.1', '1.0.0'],
  ['1.0.0-rc.2', '1.0.0-rc.10'],
  ['1.0.0', '1.0.1-rc.1'],
])('takes %s for older than %s', (older, newer) => {
  expect(versionGap(newer, older)).toContain('Update the agent');
  expect(versionGap(older, newer)).toContain('Update the hub');
  expect(versionGap(older, `${older}+build5`)).toBeNull();
});
