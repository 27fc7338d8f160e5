import { joinParent } from '../../machine/supervisor.ts';
import { selfSigned } from '../../machine/tls/self-signed.ts';

const send = joinParent<string, 'done'>((path) => void Promise.allSettled([selfSigned(path)]).then(() => send('done')));
