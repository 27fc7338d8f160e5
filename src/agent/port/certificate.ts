import { existsSync } from 'node:fs';
import { startChild } from '../../machine/supervisor.ts';
import { type Identity, selfSigned } from '../../machine/tls/self-signed.ts';

/** A new one is made by a child, since the library that makes it would stay in the agent's memory for good. */
export async function identityAt(path: string): Promise<Identity> {
  if (!existsSync(path)) {
    const child = startChild<string, 'done'>('agent/port/certificate-child.js', () => void child.kill());
    child.send(path);
    await child.exited;
  }
  // Where the child has failed, this fails in the same way, and says why.
  return selfSigned(path);
}
