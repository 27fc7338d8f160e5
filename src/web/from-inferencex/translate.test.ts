import { expect, test } from 'vitest';
import { destinationOf } from './recognise.ts';
import { translated } from './translate.ts';

function moved(link: string): string | undefined {
  const { pathname, searchParams, hash } = new URL(link, 'http://localhost');
  const search = Object.fromEntries(searchParams);
  const destination = destinationOf({ pathname, search, hash: hash.slice(1) });
  if (!destination) return undefined;
  const pairs = Object.entries(translated(destination, search)).map((pair) => pair.join('='));
  return [destination, ...pairs.sort()].join(' ');
}

const R1 = 'model=DeepSeek-R1-0528';

test.each([
  ['/inference', `/explorer ${R1}`],
  [
    '/explorer?g_model=gpt-oss-120b&g_rundate=2026-03-01&g_runid=5&i_metric=y_costnOutput&i_log=1&i_gpus=b200_trt&i_dates=2026-01-01&i_legend=0&tier=rental',
    '/explorer date=2026-03-01 dates=2026-01-01,2026-03-01 log=y model=gpt-oss-120b series=b200_trt tier=rental y=cost_output',
  ],
  [
    '/?i_seq=8k%2F1k&i_prec=fp4%2Cfp8&i_metric=y_costh#inference',
    `/explorer ${R1} prec=fp4,fp8 seq=8k/1k tier=hyperscaler y=cost_total`,
  ],
  ['/?g_runid=5&i_advlabel=1', `/explorer labels=parallelism ${R1} run=5`],
  ['/inference?i_metric=y_inputTputPerGpu&i_scale=log', `/explorer log=x ${R1} x=p99_ttft y=tput_input`],
  ['/inference?i_scale=log&i_advlabel=1&i_nolabel=1', `/explorer ${R1}`],
  ['/inference?unofficialrun=12', '/explorer unofficialrun=12'],
  ['/inference?preset=b200-vs-h200', `/explorer ${R1} prec=fp8 seq=8k1k series=b200_dynamo-trt,h200_dynamo-trt`],
  ['/inference?preset=constructor', `/explorer ${R1}`],
  ['/historical?i_metric=y_costr&i_seq=1k/1k', `/trends ${R1} seq=1k/1k tier=rental y=cost_total`],
  ['/calculator?g_model=GLM-5&i_prec=fp8', '/calculator model=GLM-5 prec=fp8'],
  ['/evaluation?e_bench=gsm8k&e_rundate=2026-03-01&g_rundate=2026-04-01', `/evals date=2026-03-01 ${R1} task=gsm8k`],
  ['/reliability?r_range=last-7-days', '/reliability period=7d'],
  ['/reliability?r_pct=1', '/reliability period=3m'],
  ['/gpu-specs/', '/gpus'],
  ['/#gpu-specs', '/gpus'],
  [
    '/gpu-metrics?gm_runId=7&gm_artifact=gpu_metrics_dsr1_a&gm_metric=smClock',
    '/power draw=clock_mhz job=dsr1_a run=7 table=clock_mhz',
  ],
  ['/submissions', '/data tab=volume'],
])('InferenceX’s %s', (link, expected) => {
  expect(moved(link)).toBe(expected);
});

test.each(['/', '/#new', '/calculator?api_in=1', '/reliability', '/explorer?model=dsr1', '/race?g_model=x', '/blog'])(
  '%s stays as it is',
  (link) => {
    expect(moved(link)).toBeUndefined();
  },
);
