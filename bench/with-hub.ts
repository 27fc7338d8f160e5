import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { BIN } from './support.ts';

export interface Hub {
  /** For signing in. */
  link: URL;
  pid: number;
}

/** A hub that has just started, and so has no reply in its cache. */
export async function withHub<T>(work: (hub: Hub) => Promise<T>, env = process.env): Promise<T> {
  const hub = spawn(process.execPath, [BIN, 'up', '--port', '0', '--no-open', '--no-first-lap', '--json'], { env });
  const closed = once(hub, 'close');
  // Its log would otherwise fill the pipe.
  hub.stderr.resume();
  try {
    const [said] = await Promise.race([once(hub.stdout, 'data'), closed]);
    await sleep(1000);
    return await work({ link: new URL(JSON.parse(`${said}`).sign_in_url), pid: hub.pid as number });
  } finally {
    hub.kill();
    await closed;
  }
}
