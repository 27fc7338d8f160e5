// How an engine of an agent's file is started: by its own command, or by the stock one of its kind.
import { isLoopback } from '../../core/address.ts';
import { hostnameOf, portOf } from '../../machine/server/ports.ts';
import type { Launch } from '../../machine/server/server.ts';
import { launchOf } from '../../services/plan/launch.ts';
import { pathIn } from '../../services/plan/options.ts';
import type { ServerTemplate } from '../../services/plan/read-server.ts';
import type { Installed } from '../../services/setup/installed.ts';
import type { NamedEngine, TorchSetup } from '../config.ts';
import { COMFYUI, type Kind } from '../control/kinds.ts';
import { type Stock, torchOf } from './stock.ts';

/** What is on the machine, apart from the file's own commands. */
export interface Supply {
  stock: Map<string, Stock>;
  /** That of ComfyUI's folder, for a command of the engine `comfyui` that does not show its Python. */
  comfyPython: string | null;
  installed: Installed;
}

type Starting = Pick<NamedEngine, 'launch' | 'torch'>;

/** A stock command listens on loopback, and has neither TLS nor a path. */
export function isPlainlyLocal(address: string): boolean {
  const { protocol, hostname, pathname } = new URL(address);
  return protocol === 'http:' && isLoopback(hostname) && pathname === '/';
}

/** `server` gives all but the command. */
export function stockStart(stock: Stock, server: ServerTemplate, address: string, base: Launch['env']): Starting {
  const command = stock.command?.(hostnameOf(address), `${portOf(address)}`);
  const launch = command ? { ...launchOf(server, address, { ...base, ...stock.env }), command } : null;
  return { launch, torch: stock.torch ?? null };
}

const wordsOf = ({ command }: ServerTemplate): string[] =>
  typeof command === 'string' ? command.split(/\s+/) : command;

/** The Python that a command starts with, where no shell is needed to tell. */
export function pythonIn(server: ServerTemplate): string | null {
  const [first = ''] = wordsOf(server);
  if (!/(^|[\\/])python[\d.]*(\.exe)?$/.test(first) || /["'$%=]/.test(first)) return null;
  return /[\\/]/.test(first) ? pathIn(server.cwd, first) : first;
}

function comfyTorch(server: ServerTemplate, python: string | null, { installed }: Supply): TorchSetup | null {
  if (python === null) return null;
  return wordsOf(server).includes('--cpu') ? { python, device: 'cpu' } : torchOf(python, installed);
}

/** `python` is for a ComfyUI. A bare `ollama` or `vllm` is the one that set-up installed. */
export function ownStart(
  server: ServerTemplate,
  { kind, address, python }: { kind: Kind; address: string; python: string | null },
  base: Launch['env'],
  supply: Supply,
): Starting {
  const stock = wordsOf(server)[0] === kind.name ? supply.stock.get(kind.name) : undefined;
  return {
    launch: launchOf(server, address, { ...base, ...stock?.env }),
    torch: kind === COMFYUI ? comfyTorch(server, python, supply) : (stock?.torch ?? null),
  };
}
