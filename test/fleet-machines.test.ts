// `pitwall machines`, on the store alone and through a hub that is named.
import { expect, it } from 'vitest';
import { createToken, startAgent } from './support/fleet.ts';
import { type Launch, pitwall, startHub } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const machinesAt =
  (where: Launch, ...before: string[]) =>
  (...args: string[]) =>
    pitwall(['machines', ...args, ...before], where);

it('keeps machines that have yet to connect, with no hub running', async () => {
  const machines = machinesAt({ home: tempFolder() });
  const spark = ['--gpu-name', 'NVIDIA GB10', '--gpu-memory', '64GiB', '--unified', 'no'];
  const added = await machines('add', 'gb10', '--address', '127.0.0.1:9/', '--position', '1', ...spark, '--json');
  expect(added.json).toMatchObject({ machine: { name: 'gb10', address: 'http://127.0.0.1:9' }, enrolment: null });

  const refusals = await Promise.all([
    machines('add', 'GB10'),
    machines('add', 'a,b'),
    machines('add', 'twin', '--address', 'http://127.0.0.1:9'),
    machines('set', 'gb10', '--label', 'Lost', '--address', 'ftp://127.0.0.1'),
    machines('remove', 'gb11'),
    machines('rm', 'gb10'),
  ]);
  expect(refusals.map(({ status }) => status)).not.toContain(0);
  expect(refusals.map(({ stderr }) => stderr)).toEqual(
    [/already/, /no comma/, /address of gb10/, /address/, /gb11.*gb10/, /not an action.*remove/].map((words) =>
      expect.stringMatching(words),
    ),
  );
  const listed = (await machines()).stdout.replace(/\s+/g, ' ');
  expect(listed).toMatch(/gb10 never connected NVIDIA GB10, 64\.0 GiB, discrete \(as you set\) .* \(hub\) online/);
  expect(listed).toMatch(/gb10: An override gives .* It is obeyed/);

  const undone = ['address', 'gpus.0.memory_bytes', 'unified'].flatMap((field) => ['--unset', field]);
  const { machine } = (await machines('set', 'gb10', '--exclude', ...undone, '--json')).json;
  expect(machine).toMatchObject({ label: null, address: null, excluded: true, online: false, problems: [] });
  await machines('remove', 'gb10');
  expect((await machines('--json')).json.machines).toMatchObject([{ own: true, online: true }]);
});

it("changes and removes a hub's machine from elsewhere", async () => {
  const hub = await startHub(['--no-agent']);
  const [agent, token] = await Promise.all([startAgent(hub, 'rtx'), createToken(hub, 'admin')]);
  const machines = machinesAt({ env: { PITWALL_TOKEN: token } }, '--hub', hub.url, '--json');

  expect((await machines('set', '--memory', '8GiB')).stderr).toContain('say which machine');
  await machines('set', 'RTX', '--name', 'den', '--label', 'In the den', '--memory', '900GiB');
  expect((await machines()).json.machines).toMatchObject([
    {
      name: 'den',
      online: true,
      label: 'In the den',
      memory_bytes: 900 * 2 ** 30,
      problems: [{ code: 'contradicted_override' }],
    },
  ]);

  expect((await machines('remove', 'den')).json.removed.name).toBe('den');
  expect(await agent.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/removed|revoked/) });
  expect((await hub.api('/api/machines')).json.machines).toEqual([]);
});
