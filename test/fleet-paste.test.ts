// The command that "Add machine" shows, in a real shell, against hubs that speak TLS. Slower cases are in install/.

import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import type { Enrolment } from '../src/core/fleet/enrolment.ts';
import { pasteFor } from '../src/core/fleet/paste.ts';
import { deadAddress } from './support/fake-server.ts';
import { createNetwork } from './support/netns.ts';
import { findPart } from './support/parts.ts';
import { machinesOf, paste } from './support/paste.ts';
import { startHub } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

vi.setConfig({ testTimeout: 180_000 });

const ip = findPart('netns');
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
  /** It is never used up. */
  let spare: Enrolment;
  const changed = (change: Partial<Enrolment>) => pasteFor({ ...spare, hub: hub.url, builtin: false, ...change });

  beforeAll(async () => {
    hub = await startHub(['--tls', '--no-agent']);
    spare = await machinesOf({ home: hub.home }).add('--no-builtin');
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

  it('says what to check when the hub is out of reach', async () =>
    expectRefused(changed({ hub: await deadAddress() }).sh, /ECONNREFUSED.* Check that the hub is running/));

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
});
