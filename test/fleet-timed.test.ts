// Compute and image runs across two agents, and what a hub takes of an agent's pictures.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parcelText } from '../src/core/fleet/parcel.ts';
import { IMAGE_LIMITS } from '../src/core/image/defaults.ts';
import type { Picture } from '../src/core/image/picture.ts';
import type { Result } from '../src/core/result.ts';
import { CHECKPOINT, startComfy } from './support/fake-comfyui.ts';
import { codesOf } from './support/flags.ts';
import { createToken, startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, startRun, watchLive } from './support/fleet-runs.ts';
import { aPicture, PIXELS } from './support/pictures.ts';
import { pitwall, startHub, until } from './support/pitwall.ts';
import { resultOf, scriptedRunner } from './support/scripted-runner.ts';
import { tempFolder } from './support/temp.ts';

type Comfy = Awaited<ReturnType<typeof startComfy>>;

const SMALL = { kind: 'image', width: 64, height: 64, steps: 2, repeat: 2, warmup: 1, start_deadline_s: 240 };
const WORKFLOW = {
  1: { class_type: 'CheckpointLoaderSimple', inputs: { ckpt_name: CHECKPOINT } },
  2: { class_type: 'SaveImage', inputs: { images: ['1', 0] } },
};

let hub: TestHub;
let token: string;
let mac: Comfy;
let rtx: Comfy;

beforeAll(async () => {
  [mac, rtx] = await Promise.all([startComfy(), startComfy({ gpu: 'NVIDIA GeForce RTX 4090' })]);
  hub = await startHub(['--engine', mac.url]);
  token = await createToken(hub);
  await Promise.all([
    startAgent(hub, 'mac', ['--engine', mac.url], { token }),
    startAgent(hub, 'rtx', ['--engine', rtx.url], { token }),
  ]);
});

afterAll(() => {
  for (const comfy of [mac, rtx]) comfy.close();
});

const both = () => [laneOn('mac', mac, CHECKPOINT), laneOn('rtx', rtx, CHECKPOINT)];

const fetchPicture = ({ id }: Pick<Result, 'id'>, position: number | string, headers = {}) =>
  fetch(`${hub.url}/api/results/${id}/pictures/${position}`, {
    headers: { authorization: `Bearer ${hub.token}`, ...headers },
  });

const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());

test('two agents make images, which are served, exported and uploaded byte for byte', async () => {
  const id = await startRun(hub, { ...SMALL, lanes: both() });
  const { run, results } = await endedRun(hub, id);
  expect(run).toMatchObject({ status: 'ok', error: null });
  expect(results).toMatchObject(['mac', 'rtx'].map((machine) => ({ machine, metrics: { images: 2 } })));
  expect(results.flatMap(codesOf).filter((code) => /late_start|different/.test(code as string))).toEqual([]);

  const last = results[1] as Result;
  const response = await fetchPicture(last, 1);
  const written = [...rtx.files.values()].at(-1);
  expect(await bytesOf(response)).toEqual(written);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'image/png',
    'x-content-type-options': 'nosniff',
    'cache-control': expect.stringMatching(/^private, max-age/),
  });
  expect((await fetchPicture(last, 1, { 'if-none-match': response.headers.get('etag') })).status).toBe(304);
  expect([(await fetchPicture(last, 2)).status, (await fetchPicture(last, '-1')).status]).toEqual([404, 400]);

  const { json } = await pitwall(['export', '--run', id, '--images', tempFolder(), '--json'], { home: hub.home });
  expect(json.images).toHaveLength(4);
  expect(readFileSync(json.images[3].file)).toEqual(written);

  // Deleted, and then uploaded as if from another machine.
  const file = join(tempFolder(), 'run.json');
  writeFileSync(file, (await hub.api(`/api/runs/${id}/export`)).text);
  await hub.api(`/api/runs/${id}`, 'DELETE');
  expect((await fetchPicture(last, 1)).status).toBe(404);
  await pitwall(['import', file], { env: { PITWALL_HUB: hub.url, PITWALL_TOKEN: hub.token } });
  expect(await bytesOf(await fetchPicture(last, 1))).toEqual(written);
});

test('a page that opens mid-run has the previews and ETA, and cancelling stops a lane beside one that failed', async () => {
  mac.options.stepMs = 30;
  const lanes = [laneOn('mac', mac, CHECKPOINT), laneOn('rtx', rtx, 'absent.safetensors')];
  const id = await startRun(hub, { ...SMALL, lanes, steps: 1000, warmup: 0 });
  await until(async () => {
    const { messages, stop } = await watchLive(hub);
    const first = await until(() => messages[0]).finally(stop);
    const [working, failed] = (first?.type === 'snapshot' && first.live?.lanes) || [];
    return working?.preview?.startsWith('data:image/') && working.progress?.eta_ms && failed?.phase === 'failed';
  });
  await hub.api(`/api/runs/${id}/cancel`, 'POST', {});
  mac.options.stepMs = undefined;
  expect((await endedRun(hub, id)).results).toMatchObject([
    { status: 'cancelled' },
    { status: 'failed', details: { error_class: 'missing_checkpoint' } },
  ]);
});

test("a workflow runs on no machine that has not allowed it, the hub's own included", async () => {
  for (const lanes of [both(), [{ engine: mac.url, model: CHECKPOINT }]]) {
    const { status, json } = await hub.api('/api/runs', 'POST', { kind: 'image', lanes, workflow: WORKFLOW });
    expect([status, json.error.message]).toEqual([400, expect.stringContaining('comfyui.allow_workflows')]);
  }
  // Its owner may run one at its terminal, which does not let the hub repeat it.
  const file = join(tempFolder(), 'workflow.json');
  writeFileSync(file, JSON.stringify(WORKFLOW));
  const args = ['image', '--url', mac.url, '--checkpoint', CHECKPOINT, '--workflow', file, '--repeat', '1', '--json'];
  const { run } = (await pitwall(args, { home: hub.home })).json;
  expect((await hub.api(`/api/runs/${run.id}/again`, 'POST', {})).text).toContain('comfyui.allow_workflows');
});

test('two agents count primes, and an older one is told to update', async () => {
  await scriptedRunner(hub, 'old', token, { isOld: true });
  const lanes = ['mac', 'rtx', 'old'].map((machine) => ({ machine }));
  const id = await startRun(hub, { kind: 'compute', lanes, n: 1e6, threads: 1, repeat: 2 });
  const counted = { status: 'ok', gpus: 0, metrics: { primes: 78_498 }, details: { checked: 'known' } };
  expect((await endedRun(hub, id)).results).toMatchObject([
    counted,
    counted,
    { status: 'failed', error: expect.stringMatching(/too old to run compute jobs\. Update it/) },
  ]);
});

test("a hub refuses a result whose pictures are not what they claim, and takes a sound one in its stand-in's place", async () => {
  const agent = await scriptedRunner(hub, 'scripted', token);
  const id = await startRun(hub, { ...SMALL, lanes: [laneOn('scripted', mac, CHECKPOINT)] });
  const order = await agent.orderOf(id);
  const result = resultOf(order, 0);
  async function deliver(by: typeof agent, ...pictures: Picture[]) {
    const parcel = { run: order.run, result, period: { from: 0, to: 1 }, spans: [], samples: [], records: [] };
    let text = '';
    for await (const piece of parcelText({ ...parcel, pictures })) text += piece;
    return by.deliver(id, text);
  }
  const sound = aPicture(0);
  const faults: [Picture, string][] = [
    [aPicture(2), 'is past the images of its run'],
    [aPicture(0), 'it has a picture twice'],
    [aPicture(1, IMAGE_LIMITS.imageBytes + 1), 'is larger than 20 MiB'],
    [{ ...aPicture(1), data: PIXELS['image/jpeg'] }, 'is not a whole image/png'],
    [{ ...aPicture(1), data: `<${sound.data}` }, 'is not base64'],
    [{ ...aPicture(1), media_type: 'image/svg+xml' as never }, 'media_type'],
  ];
  for (const [bad, problem] of faults) await expect(deliver(agent, sound, bad)).rejects.toThrow(problem);
  expect((await fetchPicture(result, 0)).status).toBe(404);

  // Cancelled while it is away, the run does not wait for it.
  agent.peer.wire.cut('Its link has dropped.');
  await hub.api(`/api/runs/${id}/cancel`, 'POST', {});
  expect((await endedRun(hub, id)).results).toMatchObject([{ details: { stand_in: true } }]);
  const back = await scriptedRunner(hub, 'scripted', null, { credential: agent.credential });
  expect(await deliver(back, sound)).toBe('stored');
  expect((await endedRun(hub, id)).results).toMatchObject([{ status: 'ok' }]);
  expect((await bytesOf(await fetchPicture(result, 0))).toString('base64')).toBe(sound.data);
});
