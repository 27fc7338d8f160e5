# Models: each is one set of trained weights, at any precision. Names match whole, in any letter case.
# The fields are in docs/registry.md.

dsr1:
  display_name: DeepSeek-R1-0528
  label: DeepSeek R1 0528
  category: default
  aliases: ["deepseek-r1:671b"]
  paths:
    - deepseek-ai/DeepSeek-R1-0528
    - nvidia/DeepSeek-R1-0528-FP4
    - nvidia/DeepSeek-R1-0528-FP4-v2
    - amd/DeepSeek-R1-0528-MXFP4
    - amd/DeepSeek-R1-0528-MXFP4-Preview
    - /mnt/lustre01/models/deepseek-r1-0528-fp4-v2
    - /models/DeepSeek-R1-0528-MXFP4-Preview
    - deepseek-r1-0528-fp4-v2
    - deepseek-r1-0528-nvfp4-v2
    - dsr1-0528-fp8
    - dsr1-0528-nvfp4-v2
    - dsr1-fp8
    # The January 2025 release has other weights of the same shape. InferenceX counts it as dsr1, and so must its rows.
    - deepseek-ai/DeepSeek-R1
    - /models/DeepSeek-R1
  architecture:
    parameters_b: 671
    active_parameters_b: 37
    layers: 61
    width: 7168
    vocabulary: 129280
    heads: 128
    latent_width: 576
    feed_forward: 18432
    dense_layers: 3
    experts: 256
    active_experts: 8
    shared_experts: 1
    expert_feed_forward: 2048
  sources:
    - InferenceX's dashboard, src/lib/model-architectures.ts
    - DeepSeek-V3.1's config.json, as copied in github.com/ai-dynamo/aiconfigurator

dsv4:
  display_name: DeepSeek-V4-Pro
  label: DeepSeek V4 Pro
  category: default
  prefixes: [dsv4pro]
  paths: [deepseek-ai/DeepSeek-V4-Pro]
  architecture:
    parameters_b: 1600
    active_parameters_b: 49
    layers: 61
    width: 7168
    vocabulary: 129280
    context: 1048576
    attention: Compressed attention
    heads: 128
    experts: 384
    active_experts: 6
    shared_experts: 1
    expert_feed_forward: 3072
  sources:
    - The abstract of DeepSeek's V4 report
    - config.json, as copied in github.com/ai-dynamo/aiconfigurator

dsv41flash:
  display_name: DeepSeek-V4.1-Flash
  label: DeepSeek V4.1 Flash
  category: default
  paths: [deepseek-ai/DeepSeek-V4.1-Flash]

gptoss120b:
  display_name: gpt-oss-120b
  label: gpt-oss 120B
  category: default
  prefixes: [gptoss]
  aliases: ["gpt-oss:120b", gpt-oss 120B]
  paths: [openai/gpt-oss-120b, /mnt/lustre01/models/gpt-oss-120b, /home/models/openai--gpt-oss-120b]
  architecture:
    parameters_b: 117
    active_parameters_b: 5.1
    layers: 36
    width: 2880
    vocabulary: 201088
    context: 131072
    heads: 64
    kv_heads: 8
    head_dim: 64
    window: 128
    window_layers: 18
    experts: 128
    active_experts: 4
    expert_feed_forward: 2880
  sources:
    - InferenceX's dashboard, src/lib/model-architectures.ts
    - docs.nvidia.com/nemo/microservices/25.9.0/fine-tune/models/gpt-oss.html

llama70b:
  display_name: Llama-3.3-70B-Instruct-FP8
  label: Llama 3.3 70B Instruct
  category: deprecated
  prefixes: [70b]
  aliases:
    - Llama-3.3-70B-Instruct
    - llama3.3
    - llama3.3:latest
    - llama3.3:70b
    - llama3.3:70b-instruct-q4_K_M
    - llama3.3:70b-instruct-q8_0
    - llama3.3:70b-instruct-fp16
  paths:
    - meta-llama/Llama-3.3-70B-Instruct
    - nvidia/Llama-3.3-70B-Instruct-FP8
    - nvidia/Llama-3.3-70B-Instruct-FP4
    - amd/Llama-3.3-70B-Instruct-FP8-KV
    - amd/Llama-3.3-70B-Instruct-MXFP4-Preview
  architecture:
    parameters_b: 70.6
    layers: 80
    width: 8192
    vocabulary: 128256
    heads: 64
    kv_heads: 8
    head_dim: 128
    feed_forward: 28672
  sources:
    - InferenceX's dashboard, src/lib/model-architectures.ts
    - The count of parameters follows from those sizes

qwen3.5:
  display_name: Qwen-3.5-397B-A17B
  label: Qwen3.5 397B
  category: default
  paths: [Qwen/Qwen3.5-397B-A17B, Qwen/Qwen3.5-397B-A17B-FP8]
  architecture:
    parameters_b: 397
    active_parameters_b: 17
    layers: 60
    width: 4096
    vocabulary: 248320
    context: 262144
    heads: 32
    kv_heads: 2
    head_dim: 256
    linear_layers: 45
    experts: 512
    active_experts: 10
    shared_experts: 1
    expert_feed_forward: 1024
  sources:
    - config.json, as copied in github.com/ai-dynamo/aiconfigurator

# InferenceX shows a point release under its predecessor's display name, which alone means the first of them here.
kimik2.5:
  display_name: Kimi-K2.5
  label: Kimi K2.5
  category: default
  paths: [moonshotai/Kimi-K2.5, amd/Kimi-K2.5-MXFP4, /lustre/fsw/models/Kimi-K2.5-NVFP4]
  architecture:
    parameters_b: 1000
    active_parameters_b: 32
    layers: 61
    width: 7168
    vocabulary: 163840
    context: 262144
    heads: 64
    latent_width: 576
    feed_forward: 18432
    dense_layers: 1
    experts: 384
    active_experts: 8
    shared_experts: 1
    expert_feed_forward: 2048
  sources:
    - InferenceX's dashboard, src/lib/model-architectures.ts
    - Kimi K2's config.json, as copied in github.com/ai-dynamo/aiconfigurator

kimik2.6:
  display_name: Kimi-K2.5
  label: Kimi K2.6
  category: default
  paths: [moonshotai/Kimi-K2.6]

kimik2.7-code:
  display_name: Kimi-K2.5
  label: Kimi K2.7 Code
  category: default
  prefixes: [kimik2.7]
  paths: [moonshotai/Kimi-K2.7-Code, amd/Kimi-K2.7-Code-MXFP4]

kimik3:
  display_name: Kimi-K3
  label: Kimi K3
  category: default
  paths: [moonshotai/Kimi-K3]

minimaxm2.5:
  display_name: MiniMax-M2.5
  label: MiniMax M2.5
  category: default
  paths: [MiniMaxAI/MiniMax-M2.5, amd/MiniMax-M2.5-MXFP4]
  architecture:
    parameters_b: 230
    active_parameters_b: 10
    layers: 62
    width: 3072
    vocabulary: 200064
    context: 196608
    heads: 48
    kv_heads: 8
    head_dim: 128
    experts: 256
    active_experts: 8
    expert_feed_forward: 1536
  sources:
    - InferenceX's dashboard, src/lib/model-architectures.ts

minimaxm2.7:
  display_name: MiniMax-M2.5
  label: MiniMax M2.7
  category: default
  paths: [MiniMaxAI/MiniMax-M2.7]

minimaxm3:
  display_name: MiniMax-M3
  label: MiniMax M3
  category: default
  paths: [MiniMaxAI/MiniMax-M3]
  architecture:
    parameters_b: 427
    active_parameters_b: 26
  sources:
    - InferenceX's perf-changelog.yaml

glm5:
  display_name: GLM-5
  label: GLM 5
  category: default
  paths: [zai-org/GLM-5, zai-org/GLM-5-FP8]
  architecture:
    parameters_b: 744
    active_parameters_b: 40
    layers: 78
    width: 6144
    vocabulary: 154880
    context: 202752
    attention: Sparse latent attention
    heads: 64
    latent_width: 576
    feed_forward: 12288
    dense_layers: 3
    experts: 256
    active_experts: 8
    shared_experts: 1
    expert_feed_forward: 2048
  sources:
    - docs.vultr.com/models/z.ai-glm-5/glm-5-fp8/nvidia
    - config.json, as copied in github.com/ai-dynamo/aiconfigurator

glm5.1:
  display_name: GLM-5
  label: GLM 5.1
  category: default
  paths: [amd/GLM-5.1-MXFP4]
  architecture:
    parameters_b: 744
    active_parameters_b: 40
    layers: 78
    width: 6144
    vocabulary: 154880
    context: 202752
    attention: Sparse latent attention
    heads: 64
    latent_width: 576
    feed_forward: 12288
    dense_layers: 3
    experts: 256
    active_experts: 8
    shared_experts: 1
    expert_feed_forward: 2048
  sources:
    - Its config.json, whose sizes are GLM-5's

glm5.2:
  display_name: GLM-5.2
  label: GLM 5.2
  category: default
  paths: [zai-org/GLM-5.2, zai-org/GLM-5.2-FP8]
  architecture:
    parameters_b: 753
    layers: 78
    width: 6144
    vocabulary: 154880
    context: 1048576
    attention: Sparse latent attention
    heads: 64
    latent_width: 576
    dense_layers: 3
    experts: 256
    active_experts: 8
    shared_experts: 1
    expert_feed_forward: 2048
  sources:
    - A published excerpt of its config.json

# Models that people run at home. Ollama tags that have named more than one set of weights, such as
# deepseek-r1:8b and qwen3:30b, are left out.

gptoss20b:
  display_name: gpt-oss-20b
  label: gpt-oss 20B
  category: default
  aliases: ["gpt-oss:20b", gpt-oss 20B]
  paths: [openai/gpt-oss-20b]
  architecture:
    parameters_b: 21
    active_parameters_b: 3.6
    layers: 24
    width: 2880
    vocabulary: 201088
    context: 131072
    heads: 64
    kv_heads: 8
    head_dim: 64
    window: 128
    window_layers: 12
    experts: 32
    active_experts: 4
    expert_feed_forward: 2880
  sources:
    - config.json, as copied in github.com/ai-dynamo/aiconfigurator
    - docs.nvidia.com/nemo/microservices/25.9.0/fine-tune/models/gpt-oss.html

llama3.1-8b:
  display_name: Llama-3.1-8B-Instruct
  label: Llama 3.1 8B Instruct
  category: default
  aliases:
    - llama3.1
    - llama3.1:latest
    - llama3.1:8b
    - llama3.1:8b-instruct-q4_K_M
    - llama3.1:8b-instruct-q8_0
    - llama3.1:8b-instruct-fp16
  paths:
    - meta-llama/Llama-3.1-8B-Instruct
    - meta-llama/Meta-Llama-3.1-8B-Instruct
    - RedHatAI/Meta-Llama-3.1-8B-Instruct-quantized.w4a16
  architecture:
    parameters_b: 8.03
    layers: 32
    width: 4096
    vocabulary: 128256
    context: 131072
    heads: 32
    kv_heads: 8
    head_dim: 128
    feed_forward: 14336
  sources:
    - config.json, as in shapes.yaml

llama3.1-70b:
  display_name: Llama-3.1-70B-Instruct
  label: Llama 3.1 70B Instruct
  category: default
  aliases: ["llama3.1:70b"]
  paths: [meta-llama/Llama-3.1-70B-Instruct, meta-llama/Meta-Llama-3.1-70B-Instruct]
  architecture:
    parameters_b: 70.6
    layers: 80
    width: 8192
    vocabulary: 128256
    heads: 64
    kv_heads: 8
    head_dim: 128
    feed_forward: 28672
  sources:
    - InferenceX's dashboard, src/lib/model-architectures.ts
    - The count of parameters follows from those sizes

llama3.2-1b:
  display_name: Llama-3.2-1B-Instruct
  label: Llama 3.2 1B Instruct
  category: default
  aliases: ["llama3.2:1b"]
  paths: [meta-llama/Llama-3.2-1B-Instruct]
  architecture:
    parameters_b: 1.24
    layers: 16
    width: 2048
    vocabulary: 128256
    context: 131072
    heads: 32
    kv_heads: 8
    head_dim: 64
    feed_forward: 8192
  sources:
    - config.json, as in shapes.yaml

llama3.2-3b:
  display_name: Llama-3.2-3B-Instruct
  label: Llama 3.2 3B Instruct
  category: default
  aliases: [llama3.2, "llama3.2:latest", "llama3.2:3b"]
  paths: [meta-llama/Llama-3.2-3B-Instruct]
  architecture:
    parameters_b: 3.21
    layers: 28
    width: 3072
    vocabulary: 128256
    context: 131072
    heads: 24
    kv_heads: 8
    head_dim: 128
    feed_forward: 8192
  sources:
    - config.json, as in shapes.yaml

qwen3-0.6b:
  display_name: Qwen3-0.6B
  label: Qwen3 0.6B
  category: default
  aliases: ["qwen3:0.6b"]
  paths: [Qwen/Qwen3-0.6B]

qwen3-8b:
  display_name: Qwen3-8B
  label: Qwen3 8B
  category: default
  aliases: ["qwen3:8b"]
  paths: [Qwen/Qwen3-8B, Qwen/Qwen3-8B-FP8]

qwen3-14b:
  display_name: Qwen3-14B
  label: Qwen3 14B
  category: default
  aliases: ["qwen3:14b"]
  paths: [Qwen/Qwen3-14B, Qwen/Qwen3-14B-FP8]

qwen3-32b:
  display_name: Qwen3-32B
  label: Qwen3 32B
  category: default
  aliases: ["qwen3:32b"]
  paths: [Qwen/Qwen3-32B, Qwen/Qwen3-32B-FP8]

gemma3-27b:
  display_name: gemma-3-27b-it
  label: Gemma 3 27B
  category: default
  aliases: ["gemma3:27b"]
  paths: [google/gemma-3-27b-it]

# Llama, fine-tuned on R1's answers: neither dsr1 nor llama70b.
r1-distill-llama-70b:
  display_name: DeepSeek-R1-Distill-Llama-70B
  label: DeepSeek R1 Distill Llama 70B
  category: default
  aliases: ["deepseek-r1:70b"]
  paths: [deepseek-ai/DeepSeek-R1-Distill-Llama-70B]

r1-distill-llama-8b:
  display_name: DeepSeek-R1-Distill-Llama-8B
  label: DeepSeek R1 Distill Llama 8B
  category: default
  paths: [deepseek-ai/DeepSeek-R1-Distill-Llama-8B]
