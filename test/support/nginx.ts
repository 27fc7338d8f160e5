import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { freePort } from '../../src/machine/server/ports.ts';
import { until } from './pitwall.ts';

function accepts(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/**
 * One nginx process on a free loopback port, with every file of its own in `folder`. Its access log has a line of
 * connection number, status and path for each request.
 */
export async function startNginx(
  program: string,
  folder: string,
  directives: string,
  tls?: { key: string; cert: string },
) {
  const port = await freePort();
  const [config, log] = [join(folder, 'nginx.conf'), join(folder, 'access.log')];
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path "${folder}";`);
  // Started by root, it looks for a group named nobody, which Debian lacks.
  const user = process.getuid?.() === 0 ? 'user root;' : '';
  writeFileSync(
    config,
    `${user} daemon off; master_process off; pid "${folder}/nginx.pid"; error_log stderr;
    events {}
    http {
      ${scratch.join(' ')}
      log_format plain '$connection $status $request_uri';
      access_log "${log}" plain;
      server {
        listen 127.0.0.1:${port} ${tls ? `ssl; ssl_certificate "${tls.cert}"; ssl_certificate_key "${tls.key}"` : ''};
        ${directives}
      }
    }`,
  );
  const child = spawn(program, ['-p', folder, '-c', config, '-e', 'stderr'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (bytes) => {
    stderr += bytes;
  });
  await until(async () => child.exitCode !== null || (await accepts(port)));
  if (child.exitCode !== null) throw new Error(`nginx did not start:\n${await closed.then(() => stderr)}`);
  async function stop() {
    child.kill('SIGKILL');
    await closed;
  }
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`, log, stop };
}
