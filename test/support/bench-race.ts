// A bench-race checkout that has been used. Its addresses are never dialled, unless a test gives it one of its own.
export const machinesYaml = (address = 'http://spark.invalid:9001') => `# The lab
machines:
  - machine_id: "studio"
    label: "Studio (M2 Ultra)"
    logo: apple
    agent_base_url: ""
    notes: Under the desk
    cpu_cores: 24
    cpu_physical_cores: 24
    total_system_ram_bytes: 206158430208  # 192 GiB
    gpu: { name: Apple M2 Ultra, type: unified, vram_bytes: 206158430208 }
  - machine_id: spark
    agent_base_url: ${address}/
    gpu:
      name: "NVIDIA GB10"
      type: "discrete"
      vram_bytes: 68719476736
      cuda_compute: [12, 1]
      pci_bus: "0000:01:00.0"
`;

export const POLICY = `required:
  llm:
  - qwen3:8b
  - gemma3:27b-it-q8_0
  whisper: [small]
`;

export const HASH = 'ab'.repeat(32);

export const COMFY = `comfyui:
  central_cache_path: central/model_cache/comfyui
  checkpoint_urls: &id001
  - https://models.invalid/plain.safetensors?token=s3cret
  - Turbo | https://models.invalid/turbo%20v2.safetensors | sha256:${HASH}
  comfyui_checkpoints: *id001
`;

const RUN = {
  run_id: '20260301-120000_0a1b2c',
  timestamp: '2026-03-01T12:00:00+00:00',
  model: 'qwen3:8b',
  settings: { max_tokens: 256 },
  machines: [{ machine_id: 'spark', status: 'complete', engine: 'ollama', ttft_ms: 90, tok_s: 30, total_ms: 7000 }],
};

/** By path, for `folderOf` or `zipOf`. */
export const checkout = (address?: string) => ({
  'central/app.py': '',
  'central/fit_util.py': '',
  'central/config/machines.yaml': machinesYaml(address),
  'central/config/machines.example.yaml': 'machines:\n  - machine_id: example\n',
  'central/config/machine_state.json': { studio: { excluded: true } },
  'central/config/model_policy.yaml': POLICY,
  'central/config/comfyui.yaml': COMFY,
  [`central/runs/${RUN.run_id}.json`]: RUN,
  'central/.venv/lib/broken.json': '{',
  'agent/config/agent.yaml': 'machine_id: studio\nlabel: Studio\n',
  'agent/third_party/comfyui/broken.json': '{',
});
