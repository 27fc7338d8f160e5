// `hub.json`, by which commands find the hub that is running on their data folder.
import { createHmac } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { homePath } from '../../machine/home.ts';
import { createPrivate, readPrivate } from '../../machine/private-file.ts';

export interface RunningHub {
  url: string;
  /** Its other addresses. */
  aliases: string[];
  /** Of the certificate at `url`. */
  pin: string | null;
  /** Of the one that other machines see, which may be a proxy's. */
  publicPin: string | null;
  /** An admin's token that ends with the hub's process, so that a file left behind opens nothing. */
  key: string;
  /** An earlier release wrote neither. The second is the sign-in link, less its token. */
  pid?: number;
  signIn?: string;
}

/** A hub that was killed leaves the file, and anything may then take its port. So it is asked for proof at /health. */
export const CHALLENGE = 'x-pitwall-challenge';
export const PROOF = 'x-pitwall-proof';

export const proofOf = (key: string, challenge: string): string =>
  createHmac('sha256', key).update(`proof ${challenge}`).digest('hex');

const filePath = (home = homePath()): string => join(home, 'hub.json');

export function readRunningHub(home?: string): RunningHub | null {
  try {
    const hub: RunningHub = JSON.parse(readPrivate(filePath(home)) ?? '');
    return URL.canParse(hub.url) && Array.isArray(hub.aliases) && typeof hub.key === 'string' ? hub : null;
  } catch {
    return null;
  }
}

/** Returns the way to take it back, which leaves a later hub's file alone. */
export function announceHub(hub: RunningHub): () => void {
  rmSync(filePath(), { force: true });
  createPrivate(filePath(), JSON.stringify(hub));
  return (): void => {
    if (readRunningHub()?.key === hub.key) rmSync(filePath(), { force: true });
  };
}
