import type { Llama } from 'node-llama-cpp';
import { usableCores } from '../../../machine/limits.ts';

const ERRORS_KEPT = 20;

const errors: string[] = [];

/** What llama.cpp has logged as errors since the last call. Its exceptions say only that it failed. */
export function takeLoggedErrors(): string[] {
  return errors.splice(0);
}

export async function startLlama(gpu: boolean): Promise<Llama> {
  // Imported here, so that the child hears of its parent's death and can report a broken install.
  const { getLlama, LlamaLogLevel } = await import('node-llama-cpp');
  // Apple silicon has only the Metal build.
  const cpuOnly = !gpu && !(process.platform === 'darwin' && process.arch === 'arm64');
  const llama = await getLlama({
    ...(cpuOnly && { gpu: false }),
    build: 'never',
    skipDownload: true,
    progressLogs: false,
    debug: false,
    logLevel: LlamaLogLevel.error,
    logger: (_level, message): void => {
      if (errors.push(message.trim()) > ERRORS_KEPT) errors.shift();
    },
    // As in llama.cpp itself. Without them macOS unwires the weights between requests.
    experimental: { metalSkipDisablingResidencySets: true },
  });
  // The library's default is at least four. Threads spin while they wait for each other, so one more
  // than there are cores slows them all many times over.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, usableCores()));
  return llama;
}
