// A real Slurm cluster of one node, with its own configuration, key, socket and ports.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '../../src/machine/server/ports.ts';

async function configuration(folder: string, more: string) {
  const { username } = userInfo();
  // On Debian it is 127.0.1.1.
  const { address } = await lookup(hostname(), 4);
  return `ClusterName=pitwall-test
SlurmctldHost=${hostname().split('.')[0]}(${address})
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
SlurmUser=${username}
SlurmdUser=${username}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/slurmd.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
ReturnToService=2
KillWait=10
NodeName=node1 NodeAddr=${address} NodeHostname=localhost CPUs=4 RealMemory=1000
PartitionName=bench Nodes=node1 Default=YES State=UP
${more}
`;
}

/** `daemons` is the folder that holds them. `more` is added to slurm.conf. */
export async function startCluster(daemons: string, folder: string, more = '') {
  for (const name of ['state', 'spool']) mkdirSync(join(folder, name), { recursive: true });
  const env = { SLURM_CONF: join(folder, 'slurm.conf') };
  writeFileSync(env.SLURM_CONF, await configuration(folder, more));
  writeFileSync(join(folder, 'munge.key'), randomBytes(128), { mode: 0o600 });
  const options = { env: { ...process.env, ...env } };
  const run = async (tool: string, ...args: string[]) => (await promisify(execFile)(tool, args, options)).stdout.trim();

  const started: (() => Promise<void>)[] = [];
  function start(name: string, ...args: string[]) {
    const child = spawn(join(daemons, name), args, { ...options, stdio: 'ignore' });
    const exited = once(child, 'exit');
    started.unshift(async () => {
      child.kill('SIGTERM');
      const force = setTimeout(() => child.kill('SIGKILL'), 5000);
      await exited;
      clearTimeout(force);
    });
  }
  async function becomes(check: () => unknown) {
    for (let tries = 0; tries < 300; tries++) {
      if (await Promise.resolve(check()).catch(() => false)) return true;
      await sleep(100);
    }
    return false;
  }
  async function stopDaemons() {
    for (const end of started.splice(0)) await end();
  }
  /** Jobs first, since they would outlive the daemons. */
  async function stop() {
    await run('scancel', '--partition=bench', '--full', '--signal=KILL').catch(() => {});
    await becomes(async () => (await run('squeue', '--noheader')) === '');
    await stopDaemons();
  }

  // Forced, since it would have every folder above its socket open to all users.
  const files = ['socket', 'key-file', 'pid-file', 'log-file', 'seed-file'];
  start('munged', '--foreground', '--force', ...files.map((name) => `--${name}=${folder}/munge.${name.split('-')[0]}`));
  await becomes(() => existsSync(join(folder, 'munge.socket')));
  start('slurmctld', '-D');
  start('slurmd', '-D', '-N', 'node1');
  if (await becomes(async () => (await run('sinfo', '--noheader', '--format=%T')) === 'idle'))
    return { env, run, stop };
  await stopDaemons();
  const logs = ['slurmctld.log', 'slurmd.log'].map((name) => join(folder, name)).filter(existsSync);
  throw new Error(`Slurm did not start:\n${logs.map((log) => readFileSync(log, 'utf8').slice(-2000)).join('\n')}`);
}
