// Stops other sites: by DNS rebinding, which shows in Host, or by script or form, which shows in Origin.
import type { IncomingHttpHeaders } from 'node:http';
import { isLoopback } from '../core/address.ts';
import type { ErrorReply } from '../core/api.ts';

/** How requests arrive. */
export interface Front {
  hasTls: boolean;
  /** The origin of a proxy that speaks TLS for the hub. */
  proxy: string | null;
}

/** Null for a request that may go on to be authorised. */
export function whyForeign({ host = '', origin }: IncomingHttpHeaders, front: Front): ErrorReply['error'] | null {
  // Any port will do, so that the hub can be reached through an SSH tunnel.
  const name = host.replace(/:\d+$/, '').toLowerCase();
  // Over TLS any name will do: another site's name does not match the certificate, so it cannot be rebound here.
  const isDirect = front.hasTls || isLoopback(name);
  if (!isDirect && !(front.proxy && name === new URL(front.proxy).hostname)) {
    const message = front.proxy
      ? `The hub answers only as ${front.proxy} or localhost. Open the link that \`pitwall up\` printed.`
      : 'The hub answers only as localhost. Open the link that `pitwall up` printed. Behind a proxy, start it with --proxy URL.';
    return { code: 'foreign_host', message };
  }
  const own = isDirect ? `${front.hasTls ? 'https' : 'http'}://${host.toLowerCase()}` : null;
  if (origin === undefined || origin === own || origin === front.proxy) return null;
  const message = 'Requests from other sites are refused. Behind a proxy, start the hub with --proxy URL.';
  return { code: 'foreign_origin', message };
}
