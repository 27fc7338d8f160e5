// Starts real engines on free loopback ports. The benchmarks use this too, so it knows nothing of Vitest.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '../../src/machine/server/ports.ts';

export interface RealEngine {
  url: string;
  model: string;
  stop(): Promise<void>;
}

async function serve(program: string, args: string[], env: NodeJS.ProcessEnv, readyUrl: string) {
  const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (bytes) => {
    log = (log + bytes).slice(-4000);
  });
  const stop = async () => {
    child.kill('SIGTERM');
    const force = setTimeout(() => child.kill('SIGKILL'), 5000);
    await exited;
    clearTimeout(force);
  };
  for (let tries = 0; tries < 600 && child.exitCode === null; tries++) {
    if ((await fetch(readyUrl).catch(() => null))?.ok) return stop;
    await sleep(100);
  }
  await stop();
  throw new Error(`${program} did not start:\n${log}`);
}

export async function startLlamaServer(program: string, gguf: string, args: string[] = []): Promise<RealEngine> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const all = [
    '-m',
    gguf,
    '--alias',
    'served',
    '--host',
    '127.0.0.1',
    '--port',
    `${port}`,
    '-np',
    '2',
    '-c',
    '2048',
    ...args,
  ];
  return { url, model: 'served', stop: await serve(program, all, process.env, `${url}/health`) };
}

export async function startRealOllama(
  program: string,
  gguf: string,
  folder: string,
  parallel = 2,
): Promise<RealEngine> {
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    ...process.env,
    HOME: folder,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(folder, 'models'),
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_NUM_PARALLEL: `${parallel}`,
  };
  const stop = await serve(program, ['serve'], env, `http://${host}/api/version`);
  const modelfile = join(folder, 'Modelfile');
  writeFileSync(modelfile, `FROM ${gguf}\n`);
  await promisify(execFile)(program, ['create', 'served', '-f', modelfile], { env }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url: `http://${host}`, model: 'served', stop };
}
