// The two things that Pitwall needs from beneath node-llama-cpp's public interface. The package's version
// is pinned, and the engine's tests fail if either goes away.
import type { Llama } from 'node-llama-cpp';

export interface Renderer {
  render(variables: Record<string, unknown>): string;
}

type Loader = new (...args: never[]) => { init(...args: unknown[]): Promise<boolean> };

interface Bindings {
  AddonJinjaRenderer: new (template: string) => Renderer;
  AddonModel: Loader;
  AddonContext: Loader;
}

function bindingsOf(llama: Llama): Bindings {
  return (llama as unknown as { _bindings: Bindings })._bindings;
}

/** llama.cpp's own Jinja, which llama-server uses. The library's chat wrappers rewrite a template. */
export function compileTemplate(llama: Llama, template: string): Renderer {
  return new (bindingsOf(llama).AddonJinjaRenderer)(template);
}

/**
 * Runs `create`, and gives the time that llama.cpp spent on it. Before the real thing, which comes last,
 * the library parses the header again and makes dry runs, and for a small model those take longer.
 */
export async function timeCreation<T>(
  llama: Llama,
  kind: 'AddonModel' | 'AddonContext',
  create: () => Promise<T>,
): Promise<[created: T, ms: number]> {
  const bindings = bindingsOf(llama);
  const original = bindings[kind];
  let ms: number | undefined;
  bindings[kind] = class extends original {
    override async init(...args: unknown[]): Promise<boolean> {
      const started = performance.now();
      const loaded = await super.init(...args);
      ms = performance.now() - started;
      return loaded;
    }
  };
  try {
    const created = await create();
    if (ms === undefined) throw new Error('this version of node-llama-cpp cannot be timed');
    return [created, ms];
  } finally {
    bindings[kind] = original;
  }
}
