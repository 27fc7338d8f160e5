// The command that "Add machine" shows, from a hub in a clone. Each paste here unpacks the whole package.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { freePort } from '../../src/machine/server/ports.ts';
import { findPart } from '../support/parts.ts';
import { machinesOf, newUserHome, paste } from '../support/paste.ts';
import { launch, startHub, until } from '../support/pitwall.ts';
import { tempFolder } from '../support/temp.ts';

vi.setConfig({ testTimeout: 300_000 });

const pwsh = findPart('pwsh');
const powerShell = {
  shell: [pwsh as string, '-NoProfile', '-NonInteractive', '-Command', '-'],
  env: { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
};

let machines: ReturnType<typeof machinesOf>;
beforeAll(async () => {
  machines = machinesOf({ home: (await startHub(['--tls', '--no-agent'])).home });
});

it('is safe to paste again, and enrols no second machine', async () => {
  // An npm that cannot reach its registry.
  const tools = tempFolder();
  writeFileSync(join(tools, 'npm'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const terminal = { home: newUserHome(), env: { PATH: tools + delimiter + process.env.PATH } };
  const name = 'mac';
  const { sh } = await machines.add(name);
  const first = paste(sh, terminal);
  expect(await first.joined()).toContain('The built-in engine was left out');
  expect(readdirSync(join(terminal.home, '.pitwall')).sort()).toEqual(['bin', 'package.json', 'releases']);
  const before = (await machines.list()).map(({ id }: { id: string }) => ({ id }));

  expect((await paste(sh, terminal).ended).said).toMatch(/is installed.*already running/s);
  expect(await machines.list()).toMatchObject(before.with(-1, { name, online: true }));
  await first.interrupt();
  const again = paste(sh, terminal);
  expect(await again.joined()).toContain(`as ${name}`);

  const elsewhere = paste(sh, { env: terminal.env });
  expect(await elsewhere.ended).toEqual({ status: 1, said: expect.stringMatching(/used.*was not enrolled/s) });
  expect(existsSync(join(elsewhere.home, '.pitwall/bin'))).toBe(false);
  expect(await machines.list()).toMatchObject(before);
  await again.interrupt();
});

it('offers a machine with an address the command by which the hub dials it', async () => {
  const name = 'rack';
  const { listening } = await machines.add(name, '--address', `127.0.0.1:${await freePort()}`);
  const agent = launch(`${listening}`.split(' ').slice(1));
  await until(() => agent.output.stderr.includes('Joined') || agent.child.exitCode !== null);
  expect((await machines.list()).at(-1)).toMatchObject({ name, online: true });
});

describe.skipIf(!pwsh)('in PowerShell', () => {
  it('enrols the machine', async () => {
    const name = 'rtx';
    const terminal = paste((await machines.add(name, '--no-builtin')).powershell, powerShell);
    await terminal.joined();
    expect((await machines.list()).at(-1)).toMatchObject({ name, online: true });
    await terminal.interrupt();
  });

  it('stops at another certificate, and says how to get Node', async () => {
    const { powershell, pin } = await machines.add();
    const wrong = await paste(powershell.replace(`${pin}`, 'ab'.repeat(32)), powerShell).ended;
    expect(wrong).toEqual({ status: 1, said: expect.stringMatching(/certificate is not the pinned one\n$/) });
    const bare = await paste(`$env:PATH = ''; ${powershell}`, powerShell).ended;
    expect(bare).toEqual({ status: 1, said: expect.stringContaining('winget install') });
  });
});
