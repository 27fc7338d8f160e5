// Reaches a hub, and keeps reaching it.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { type Trust, UntrustedError, verifiedAgent } from '../../machine/tls/trust.ts';
import { type Attendance, isFinal } from './attendance.ts';
import { backoffMs, connect, NoSocket } from './connect.ts';
import type { Peer } from './peer.ts';

const LONGEST_WAIT_MS = 5000;

/** A link that ends sooner than this counts as one more failure. */
const STEADY_MS = 10_000;

function saidIn({ body }: NoSocket): string | null {
  try {
    return oneLine(JSON.parse(body).error.message);
  } catch {
    return null;
  }
}

function explain(error: unknown, hub: string): PitwallError {
  if (error instanceof PitwallError) return error;
  const unreachable = (message: string): PitwallError => new PitwallError('unreachable', message, { cause: error });
  if (!(error instanceof NoSocket)) {
    const why = systemCode(error) ?? oneLine(messageOf(error), 100);
    const isPlain = why === 'ERR_SSL_WRONG_VERSION_NUMBER' || why === 'ERR_SSL_PACKET_LENGTH_TOO_LONG';
    return unreachable(
      isPlain
        ? `${hub} does not speak TLS. Check the address against the one that \`pitwall up\` printed.`
        : `Cannot reach the hub at ${hub} (${why}). Check that it is running, and open to this machine.`,
    );
  }
  const said = saidIn(error);
  if (said && error.status === 403) return new PitwallError('forbidden', said);
  if (error.status >= 500)
    return unreachable(`${hub} answers ${error.message}, as a proxy does while its hub is down.`);
  return unreachable(
    said
      ? `${hub} takes no agents (${error.message}). Update the hub, or let the proxy before it pass WebSockets on.`
      : `${hub} answers ${error.message}, and is probably not a Pitwall hub. Check the address, and that any proxy passes WebSockets on.`,
  );
}

/** Nothing is sent until the hub's certificate has passed. */
export async function dial(hub: string, trust: Trust, signal: AbortSignal): Promise<Peer> {
  try {
    return (await connect(hub, 'agent', verifiedAgent(hub, trust), signal)).peer;
  } catch (error) {
    throw explain(error, hub);
  }
}

/** Until `signal` aborts. Throws what is final; `onTrouble` hears of each other failure. */
export async function keepDialling(
  open: () => Promise<Peer>,
  attendance: Attendance,
  onTrouble: (error: unknown) => void,
  signal: AbortSignal,
): Promise<void> {
  let hasLinked = false;
  for (let failures = 0; !signal.aborted; failures++) {
    // The hub has dialled this agent, and one link is enough.
    await attendance.peer?.closed;
    let linkedAt = Infinity;
    const ending = await open().then(
      (peer) => {
        [hasLinked, linkedAt] = [true, performance.now()];
        return attendance.serve(peer);
      },
      (error: unknown) => error,
    );
    if (signal.aborted) return;
    // Once the right certificate has been seen, a wrong one may be a captive portal's, and nothing is sent to it.
    if (isFinal(ending) && !(hasLinked && ending instanceof UntrustedError)) throw ending;
    if (!attendance.peer) onTrouble(ending);
    if (performance.now() - linkedAt > STEADY_MS) failures = 0;
    await sleep(backoffMs(failures, LONGEST_WAIT_MS), null, { signal }).catch(() => {});
  }
}
