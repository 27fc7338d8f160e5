// The command that installs Pitwall from a hub and enrols the machine, for each shell.
import { hubAddress, isLoopback } from '../address.ts';
import { DEFAULT_PORT } from '../defaults.ts';
import { PitwallError } from '../errors.ts';

export interface Paste {
  /** The hub's base address. */
  hub: string;
  /** The SHA-256 of its certificate, where no authority vouches for that. */
  pin: string | null;
  /** Of the package. */
  sha256: string;
  /** Single-use. */
  token: string;
  /** Whether npm is asked for the built-in engine. */
  builtin: boolean;
}

export const PACKAGE_PATH = '/install/';

const AGENT_PORT = 9001;

const noNode = (shortcut: string): string =>
  `Pitwall needs Node 20.19 or newer. Get it from https://nodejs.org/en/download (${shortcut}), and paste this again in a new terminal.`;

/** Printable ASCII with no apostrophe, which is plain text between apostrophes in any shell and any code page. */
function inert(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[^ -&(-~]/g, escaped);
}

/**
 * What Node runs: it checks the certificate before sending anything, and the package before running its first file,
 * `bin/install.cjs`. It keeps to old syntax, so that an old Node gets as far as being told so.
 */
function bootstrap({ hub, pin, sha256, token, builtin }: Paste): string {
  const given = { hub, ...(pin && { pin }), sha256, token, ...(!builtin && { builtin }) };
  const isTls = hub.startsWith('https:');
  const checkPin =
    '.on("socket",s=>s.on("secureConnect",()=>' +
    'sha(s.getPeerCertificate().raw)==p.pin||stop("its certificate is not the pinned one")))';
  return [
    `const p=${inert(given)},`,
    'sha=b=>require("crypto").createHash("sha256").update(b).digest("hex"),',
    'stop=e=>{console.error("Cannot install from "+p.hub+": "+(e.message||e.code||e)+' +
      '(e.syscall||e.errors?". Check that the hub is running, and that its firewall lets this machine in.":""));' +
      'process.exit(1)};',
    `require("${isTls ? 'https' : 'http'}").get(p.hub+"${PACKAGE_PATH}"+p.sha256,`,
    // A pin takes the place of an authority. Without one, no variable can turn the ordinary check off.
    `{${isTls ? `rejectUnauthorized:${!pin},` : ''}timeout:3e4},r=>{`,
    'const c=[];r.on("data",d=>c.push(d)).on("error",stop).on("end",()=>{',
    'let b=Buffer.concat(c);',
    'if(sha(b)!=p.sha256)stop("the package is not the pinned one (HTTP "+r.statusCode+"). Get a new command");',
    'b=require("zlib").gunzipSync(b);eval(b.toString("utf8",512,b.indexOf(0,512)))(p,b)})})',
    isTls && pin ? checkPin : '',
    '.on("timeout",()=>stop({code:"ETIMEDOUT",syscall:"read"})).on("error",stop)',
  ].join('');
}

/** The script goes to Node's standard input, so the token is in no argument list, and no quote in it is read twice. */
export function pasteFor(paste: Paste): { sh: string; powershell: string } {
  const script = bootstrap(paste);
  return {
    sh:
      `if command -v node >/dev/null; then printf %s '${script}' | node - ~/.pitwall && ` +
      `~/.pitwall/bin/pitwall agent; else echo '${noNode('with Homebrew: brew install node')}' >&2; false; fi`,
    powershell:
      `if (Get-Command node -ErrorAction Ignore) { '${script}' | node '-' "$HOME/.pitwall"; ` +
      `if ($LASTEXITCODE -eq 0) { node "$HOME/.pitwall/bin/pitwall" agent } } ` +
      `else { throw '${noNode('or: winget install OpenJS.NodeJS.LTS')}' }`,
  };
}

/** What a hub on loopback must be started with instead. `url` is where it is now. */
export function openingCommand(url: string): string {
  const { port } = new URL(url);
  return `pitwall up --host 0.0.0.0${port && Number(port) !== DEFAULT_PORT ? ` --port ${port}` : ''}`;
}

/**
 * The address that a user chose for a paste, with the scheme and port of the hub's `own` unless it has its own. It may be
 * one that the hub does not know, as behind NAT or on a VPN: the certificate says whether it leads there.
 */
export function addressVia(written: string, own: string): string {
  const { protocol, port } = new URL(own);
  const host = written
    .trim()
    .replace(/\/+$/, '')
    .replace(/^[\da-f]*:[\da-f]*:[\da-f:]*$/i, '[$&]');
  const isBare = !host.includes('://') && !/^\d*$/.test(host);
  const url = hubAddress(isBare ? `${protocol}//${host}${port && !/:\d+$/.test(host) ? `:${port}` : ''}` : host);
  if (url.startsWith('https:') && protocol === 'https:') return url;
  if (protocol === 'https:') throw new PitwallError('usage', 'The hub speaks TLS. Write --via with https://.');
  if (url.startsWith('http:') && isLoopback(new URL(url).hostname)) return url;
  throw new PitwallError('usage', `The hub listens only on loopback. Start it with \`${openingCommand(own)}\`.`);
}

/** For a machine that cannot reach the hub: its agent listens at `address`, and enrols when the hub dials it. */
export function listeningCommand(address: string, token: string): string {
  const { port, hostname } = new URL(address);
  // With no port of its own, the address is a proxy's, and the agent listens behind that.
  const isLocal = port === '' || isLoopback(hostname);
  const host = isLocal ? '' : ` --host ${hostname.startsWith('[') ? '::' : '0.0.0.0'}`;
  return `pitwall agent --port ${port || AGENT_PORT}${host} --token ${token}`;
}
