// `npm run dev`: Vite serves the page with hot reload and passes the rest to a hub, which restarts
// whenever the compiler rewrites it. Arguments go to `pitwall up`.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { createServer } from 'vite';

const HUB_PORT = 7490;
const hubUrl = `http://127.0.0.1:${HUB_PORT}`;

// The watcher changes dist/ behind the build's back, so the next start must not trust it.
rmSync('dist/.source-hash', { force: true });

// Host stays the page's own, so the hub sees it agree with Origin.
const toHub = { target: hubUrl, changeOrigin: false };
const vite = await createServer({
  server: { host: '127.0.0.1', proxy: { '/api/': toHub, '/signin': toHub, '/health': toHub } },
});
await vite.listen();
const pageUrl = new URL(vite.resolvedUrls.local[0]).origin;

const compile = ['node_modules/typescript/bin/tsc', '--watch', '--preserveWatchOutput'];
const serve = ['--watch', '--watch-preserve-output', 'bin/pitwall.js', 'up', '--no-open', '--port', `${HUB_PORT}`];
const compiler = spawn(process.execPath, compile, { stdio: ['ignore', 'pipe', 'inherit'] });
let hub;

createInterface(compiler.stdout).on('line', (line) => {
  if (line) console.log(line);
  // Started after the first compilation, which would otherwise restart it at once.
  if (hub || !line.includes('Watching for file changes')) return;
  hub = spawn(process.execPath, [...serve, ...process.argv.slice(2)], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { PITWALL_HOME: resolve('.dev-home'), ...process.env },
  });
  createInterface(hub.stdout).on('line', (said) => console.log(said.replace(hubUrl, pageUrl)));
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    compiler.kill();
    hub?.kill();
    void vite.close();
  });
}
