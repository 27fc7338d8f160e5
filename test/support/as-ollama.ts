import { once } from 'node:events';
import { launch } from './pitwall.ts';

const FRONT = `
process.title = 'ollama serve';
const net = require('net');
const server = net.createServer((near) => {
  const far = net.connect(Number(process.argv[1]), '127.0.0.1');
  near.on('error', () => far.destroy()).pipe(far).on('error', () => near.destroy()).pipe(near);
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

/** Puts a process called Ollama before a fake. A port that no engine's process holds is taken for a tunnel. */
export async function asOllama(fake: { url: string }): Promise<{ url: string }> {
  const { child, output } = launch([new URL(fake.url).port], { command: [process.execPath, '-e', FRONT] });
  await once(child.stdout, 'data');
  return { url: `http://127.0.0.1:${output.stdout.trim()}` };
}
