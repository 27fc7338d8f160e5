import type { EngineInfo, ModelInfo } from '../../src/core/catalog.ts';

const PORTS: Record<string, number> = { ollama: 11_434, 'llama.cpp': 8080, vllm: 8000 };

const PLAIN = { quantization: null, size_bytes: null, digest: null, remote: false, synthetic: false };

/** What an agent would advertise of an engine. Nothing listens at its address. */
export function anEngine(framework: string, models: (string | (Partial<ModelInfo> & { name: string }))[]): EngineInfo {
  const isBuiltin = framework === 'builtin';
  return {
    address: isBuiltin ? 'builtin' : `http://127.0.0.1:${PORTS[framework]}`,
    kind: isBuiltin || framework === 'ollama' ? framework : 'openai',
    framework: isBuiltin ? 'llama.cpp' : framework,
    version: null,
    problem: null,
    models: models.map((model) => ({
      ...PLAIN,
      generates_text: true,
      ready: true,
      ...(typeof model === 'string' ? { name: model } : model),
    })),
  };
}
