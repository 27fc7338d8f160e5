import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../test/support/temp.ts';
import { pciGpus } from './gpus/pci.ts';
import { describeMachine } from './machine.ts';
import { readTool } from './supervisor.ts';

it('has an id that does not depend on the data folder', async () => {
  const { id } = await describeMachine();
  vi.stubEnv('PITWALL_HOME', tempFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(id).toMatch(/^[0-9a-f]{16}$/);
  expect((await describeMachine()).id).toBe(id);
});

it.skipIf(process.platform === 'win32')("names NVIDIA's GPUs as nvidia-smi does", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'nvidia-smi'), '#!/bin/sh\nprintf "NVIDIA A10\\r\\nNVIDIA A10\\r\\n"\n', { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { gpus } = await describeMachine();
  expect(gpus?.filter(({ vendor }) => vendor === 'nvidia').map(({ name }) => name)).toEqual([
    'NVIDIA A10',
    'NVIDIA A10',
  ]);
});

it("finds GPUs on the PCI bus, but not their audio parts or a server's display chip", async () => {
  const bus = tempFolder();
  const devices = [
    { vendor: '0x10de', class: '0x030000', device: '0x2684' },
    { vendor: '0x10de', class: '0x040300', device: '0x22ba' },
    { vendor: '0x1a03', class: '0x030000', device: '0x2000' },
    { vendor: '0x1002', class: '0x120000', device: '0x74a1', product_name: 'AMD Instinct MI300X' },
  ];
  for (const [slot, files] of devices.entries()) {
    mkdirSync(join(bus, `${slot}`));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(bus, `${slot}`, name), `${text}\n`);
  }
  expect(await pciGpus(bus)).toEqual([
    { vendor: 'nvidia', name: 'NVIDIA GPU 0x2684' },
    { vendor: 'amd', name: 'AMD Instinct MI300X' },
  ]);
  expect(await pciGpus(join(bus, 'missing'))).toBeNull();
});

it('gives null for a tool that is missing or hangs', async () => {
  expect(await readTool('no-such-tool', [])).toBeNull();
  expect(await readTool(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], 200)).toBeNull();
});
