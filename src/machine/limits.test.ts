import { expect, it } from 'vitest';
import { containerCores, containerMemory } from './limits.ts';

function limits(groups: string, files: Record<string, string>) {
  const read = (path: string) =>
    path === '/proc/self/cgroup' ? groups : (files[path.replace('/sys/fs/cgroup/', '')] ?? '');
  return [containerMemory(read), containerCores(read)];
}

it('finds no limit where there is none', () => {
  expect(limits('', {})).toEqual([Infinity, Infinity]);
  expect(limits('0::/\n', { 'memory.max': 'max\n', 'cpu.max': 'max 100000\n' })).toEqual([Infinity, Infinity]);
});

it('takes the tightest version 2 group, and counts its page cache as available', () => {
  const files = {
    'job/memory.max': '1000\n',
    'job/memory.current': '900\n',
    'job/memory.stat': 'anon 200\ninactive_file 600\nactive_file 100\n',
    'job/cpu.max': '150000 100000\n',
    'job/step/memory.max': 'max\n',
    'job/step/cpu.max': '400000 100000\n',
  };
  expect(limits('0::/job/step\n', files)).toEqual([800, 1.5]);
});

it('reads version 1, where a container sees its own group as the root', () => {
  const files = {
    'memory/memory.limit_in_bytes': '1000\n',
    'memory/memory.usage_in_bytes': '900\n',
    'memory/memory.stat': 'inactive_file 1\ntotal_inactive_file 300\n',
    'cpu/cpu.cfs_quota_us': '200000\n',
    'cpu/cpu.cfs_period_us': '100000\n',
  };
  expect(limits('5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n', files)).toEqual([400, 2]);
});
