import { expect, test } from 'vitest';
import { imported, V1, V2 } from '../../../test/support/inferencex.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { logsOfJob } from './job-logs.ts';
import { readLog, readPoint } from './point.ts';

const JOB = 'dsr1_8k1k_fp8_sglang_tp8-ep8-dpafalse_disagg-false_spec-none_conc16_h200-cw_0';
const POOLED =
  'dsr1_8k1k_fp8_dynamo-trt_prefill-tp4-ep4-dptrue-nw1_decode-tp4-ep1-dpfalse-nw2_disagg-true_spec-none_conc4x16_gb200-nv_1';

test("a row of an aggregate has only the logs whose job's name agrees with all of it", async () => {
  const { all } = await imported({ 'agg_bmk.json': [V1, V2] });
  const changes = [
    ...['dsr1>gptoss', '8k1k>1k1k', 'fp8>fp4', 'sglang>vllm', 'trt>sglang', 'tp8>tp4', 'ep8>ep1', 'dpafalse>dpatrue'],
    ...['spec-none>spec-mtp', '16_>160_', 'h200>h100', 'gb200>gb300', 'nw2>nw3', 'dptrue>dpfalse', 'dsr1>eval_dsr1'],
  ].map((pair) => pair.split('>') as [string, string]);
  const jobs = new Set([JOB, POOLED].flatMap((job) => [job, ...changes.map((change) => job.replace(...change))]));
  const logs = [...jobs, 'server.log', ''].map((job) => ({ id: job, name: `${job}/server.log`, isOfRun: true }));
  for (const result of all) {
    const wanted = result.disagg ? POOLED : JOB;
    expect(logsOfJob(result, logs, shippedRegistry())).toMatchObject({ logs: [{ id: wanted }], isByName: true });
    const elsewhere = logs.map((log) => ({ ...log, isOfRun: false }));
    expect(logsOfJob(result, elsewhere, shippedRegistry()).logs).toEqual([]);
    const named = { ...result, details: { server_log: 'log 7' } };
    const dumped = [...logs, { id: '7', name: 'log 7', isOfRun: false }];
    expect(logsOfJob(named, dumped, shippedRegistry())).toMatchObject({ logs: [{ id: '7' }], isByName: false });
  }
});

test('a point has its metrics and its log, and neither a path nor a cost', async () => {
  const { store, all, folder } = await imported({
    [`monday/bmk_${JOB}/agg_${JOB}.json`]: V1,
    [`monday/server_logs_${JOB}/server.log`]: 'ready with --api-key hunter2\n',
    [`tuesday/server_logs_${JOB}/server.log`]: 'another night\n',
  });
  const detail = await readPoint(store, all[0]?.id ?? '');
  expect(detail).toMatchObject({ model_raw: V1.model, setup: { tp: 8 }, metrics: { median_ttft_ms: 250 } });
  expect(detail.logs).toHaveLength(1);
  expect(JSON.stringify(detail)).not.toMatch(new RegExp(`usd_|${folder}`));
  expect(await readLog(store, detail.logs[0]?.id ?? '')).toMatchObject({ text: 'ready with --api-key [secret]\n' });
  await expect(readPoint(store, 'gone')).rejects.toThrow(/no result "gone".*reload/);
  await expect(readLog(store, 'gone')).rejects.toThrow(/no server log/);
});
