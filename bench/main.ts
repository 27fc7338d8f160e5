// `npm run bench -- [NAME…] [OPTIONS]`: the speed, memory and accuracy targets. Run it on a quiet machine.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { table, text } from '../src/cli/table.ts';
import { accuracy } from './accuracy/accuracy.ts';
import { longRun, saturation } from './accuracy/limits.ts';
import { agreement } from './agreement.ts';
import { captures } from './captures.ts';
import { compute } from './compute.ts';
import { dashboard } from './dashboard.ts';
import { fit } from './fit.ts';
import { fleet, idleAgent } from './fleet.ts';
import { firstLap, idleHub } from './hub.ts';
import { image } from './image.ts';
import { importing } from './import.ts';
import { kills } from './kills.ts';
import { readCommandLine } from './options.ts';
import { peerAgreement } from './peer-agreement.ts';
import { regressions } from './regressions.ts';
import { sampling } from './sampling.ts';
import { scale } from './scale/scale.ts';
import { speed } from './speed.ts';
import { startup } from './startup.ts';
import type { Bench, Finding } from './support.ts';

const BENCHES: Record<string, Bench> = {
  startup,
  agreement,
  regressions,
  'first-lap': firstLap,
  'idle-hub': idleHub,
  'idle-agent': idleAgent,
  fleet,
  kills,
  import: importing,
  dashboard,
  scale,
  captures,
  sampling,
  fit,
  speed,
  compute,
  image,
  accuracy,
  'long-run': longRun,
  saturation,
  'peer-agreement': peerAgreement,
};

const { names, options } = readCommandLine(Object.keys(BENCHES));
const findings: Finding[] = [];
process.env.PITWALL_DISCOVER = '0';

for (const name of names) {
  const bench = BENCHES[name] as Bench;
  console.error(`Running ${name}…`);
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-bench-'));
  process.env.PITWALL_HOME = folder;
  try {
    findings.push(...(await bench(folder, options)));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const columns = [
  text<Finding>('Measure', ({ name }) => name),
  text<Finding>('Measured', ({ measured }) => measured),
  text<Finding>('Target', ({ target }) => target),
  text<Finding>('Met', ({ target, met }) => target && (met ? 'yes' : 'NO')),
];
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n${table(columns, findings).join('\n')}`);
if (findings.some(({ met }) => !met)) process.exitCode = 1;
