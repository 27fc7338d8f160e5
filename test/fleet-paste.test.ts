// The command that "Add machine" shows, in real shells, against hubs that speak TLS.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Enrolment } from '../src/core/fleet/enrolment.ts';
import { pasteFor } from '../src/core/fleet/paste.ts';
import { createNetwork } from './support/netns.ts';
import { findPart } from './support/parts.ts';
import { machinesOf, newUserHome, paste } from './support/paste.ts';
import { launch, startHub, until } from './support/pitwall.ts';
import { freePort } from './support/real-engines.ts';
import { tempFolder } from './support/temp.ts';

const [ip, pwsh] = [findPart('netns'), findPart('pwsh')];
const OTHER_HASH = 'ab'.repeat(32);

/** What any user of this Linux machine can see. */
function argumentLists() {
  const read = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter(Number).map(read).join('\n');
}

it.skipIf(!ip)('enrols a machine that can reach nothing but the hub', async () => {
  const network = await createNetwork(ip as string);
  const [server, box] = [await network.addHost(), await network.addHost()];
  const hub = await startHub(['--host', '0.0.0.0', '--no-agent'], { command: server.pitwall });
  const machines = machinesOf({ home: hub.home, command: server.pitwall });
  const { sh, urls, loopback, pin, token } = await machines.add('gb10', '--no-builtin');
  expect({ host: new URL(urls[0] as string).hostname, loopback }).toEqual({ host: server.address, loopback: false });
  expect(sh).toContain(pin);

  const terminal = paste(sh, { shell: [...box.enter, '/bin/sh'] });
  expect(await terminal.joined()).toContain(`Joined ${urls[0]} as gb10`);
  expect(await machines.list()).toMatchObject([{ name: 'gb10', online: true }]);

  const file = join(terminal.home, '.local/share/pitwall/agents/default/enrolment.json');
  const { credential } = JSON.parse(readFileSync(file, 'utf8'));
  expect(credential).toMatch(/^pw_agent_/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const running = argumentLists();
  expect(running).toContain('.pitwall/bin/pitwall agent');
  const launcher = readFileSync(join(terminal.home, '.pitwall/bin/pitwall'), 'utf8');
  const seen = [running, launcher, (await terminal.interrupt()).said, hub.output.stderr].join();
  expect([credential, token].filter((secret) => seen.includes(secret))).toEqual([]);
});

describe('on a hub at hand', () => {
  let hub: Awaited<ReturnType<typeof startHub>>;
  let machines: ReturnType<typeof machinesOf>;
  /** It is never used up. */
  let spare: Enrolment;
  const changed = (change: Partial<Enrolment>) => pasteFor({ ...spare, hub: hub.url, builtin: false, ...change });
  const powerShell = {
    shell: [pwsh as string, '-NoProfile', '-NonInteractive', '-Command', '-'],
    env: { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
  };

  beforeAll(async () => {
    hub = await startHub(['--tls', '--no-agent']);
    machines = machinesOf({ home: hub.home });
    spare = await machines.add('--no-builtin');
  });

  async function expectRefused(sh: string, message: RegExp, env?: NodeJS.ProcessEnv) {
    const { home, ended } = paste(sh, { env });
    expect(await ended).toEqual({ status: 1, said: expect.stringMatching(message) });
    expect(readdirSync(home)).toEqual([]);
  }

  it('installs nothing from a hub with another certificate', () =>
    expectRefused(changed({ pin: OTHER_HASH }).sh, /^Cannot install .* certificate is not the pinned one/));

  it('installs nothing from a hub that no pin or authority vouches for, whatever the environment says', () =>
    expectRefused(changed({ pin: null }).sh, /Cannot install .* self.signed/, { NODE_TLS_REJECT_UNAUTHORIZED: '0' }));

  it('installs no package with another hash', async () => {
    const packages = join(hub.home, 'packages');
    writeFileSync(join(packages, `${OTHER_HASH}.tgz`), readFileSync(join(packages, `${spare.sha256}.tgz`)));
    await expectRefused(changed({ sha256: OTHER_HASH }).sh, /not the pinned one \(HTTP 200\)/);
    await expectRefused(changed({ sha256: 'cd'.repeat(32) }).sh, /\(HTTP 404\)\. Get a new command/);
  });

  it('says how to get Node where it is missing or old', async () => {
    await expectRefused(spare.sh, /needs Node 20\.19 .* https:\/\/nodejs\.org/, { PATH: tempFolder() });
    const older = join(tempFolder(), 'older.cjs');
    writeFileSync(older, "Object.defineProperty(process.versions, 'node', { value: '20.18.3' });");
    await expectRefused(spare.sh, /needs Node 20\.19 .* https:\/\/nodejs\.org/, { NODE_OPTIONS: `-r ${older}` });
  });

  it('is safe to paste again, and enrols no second machine', async () => {
    // An npm that cannot reach its registry.
    const tools = tempFolder();
    writeFileSync(join(tools, 'npm'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    const terminal = { home: newUserHome(), env: { PATH: tools + delimiter + process.env.PATH } };
    const name = `mac-${Date.now()}`;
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
    const name = `rack-${Date.now()}`;
    const { listening } = await machines.add(name, '--address', `127.0.0.1:${await freePort()}`);
    const agent = launch(`${listening}`.split(' ').slice(1));
    await until(() => agent.output.stderr.includes('Joined') || agent.child.exitCode !== null);
    expect((await machines.list()).at(-1)).toMatchObject({ name, online: true });
  });

  describe.skipIf(!pwsh)('in PowerShell', () => {
    it('enrols the machine', async () => {
      const name = `rtx-${Date.now()}`;
      const terminal = paste((await machines.add(name, '--no-builtin')).powershell, powerShell);
      await terminal.joined();
      expect((await machines.list()).at(-1)).toMatchObject({ name, online: true });
      await terminal.interrupt();
    });

    it('stops at another certificate, and says how to get Node', async () => {
      const wrong = await paste(changed({ pin: OTHER_HASH }).powershell, powerShell).ended;
      expect(wrong).toEqual({ status: 1, said: expect.stringMatching(/certificate is not the pinned one\n$/) });
      const bare = await paste(`$env:PATH = ''; ${spare.powershell}`, powerShell).ended;
      expect(bare).toEqual({ status: 1, said: expect.stringContaining('winget install') });
    });
  });
});
