# Shapes of well-known dense models, from each model's config.json. `--model shape:KEY` writes one with
# random weights. Only models that llama.cpp's `llama` architecture holds exactly belong here; the
# fields and how to add a shape are in docs/models.md.

smollm2-135m:
  label: SmolLM2 135M
  parameters: 134515008
  layers: 30
  width: 576
  feed_forward: 1536
  heads: 9
  kv_heads: 3
  head_dim: 64
  vocabulary: 49152
  tied_embeddings: true
  context: 8192
  rope_base: 100000

smollm2-360m:
  label: SmolLM2 360M
  parameters: 361821120
  layers: 32
  width: 960
  feed_forward: 2560
  heads: 15
  kv_heads: 5
  head_dim: 64
  vocabulary: 49152
  tied_embeddings: true
  context: 8192
  rope_base: 100000

llama3.2-1b:
  label: Llama 3.2 1B
  parameters: 1235814400
  layers: 16
  width: 2048
  feed_forward: 8192
  heads: 32
  kv_heads: 8
  head_dim: 64
  vocabulary: 128256
  tied_embeddings: true
  context: 131072
  rope_base: 500000

smollm2-1.7b:
  label: SmolLM2 1.7B
  parameters: 1711376384
  layers: 24
  width: 2048
  feed_forward: 8192
  heads: 32
  kv_heads: 32
  head_dim: 64
  vocabulary: 49152
  tied_embeddings: true
  context: 8192
  rope_base: 130000

llama3.2-3b:
  label: Llama 3.2 3B
  parameters: 3212749824
  layers: 28
  width: 3072
  feed_forward: 8192
  heads: 24
  kv_heads: 8
  head_dim: 128
  vocabulary: 128256
  tied_embeddings: true
  context: 131072
  rope_base: 500000

mistral-7b:
  label: Mistral 7B v0.3
  parameters: 7248023552
  layers: 32
  width: 4096
  feed_forward: 14336
  heads: 32
  kv_heads: 8
  head_dim: 128
  vocabulary: 32768
  tied_embeddings: false
  context: 32768
  rope_base: 1000000

llama3.1-8b:
  label: Llama 3.1 8B
  parameters: 8030261248
  layers: 32
  width: 4096
  feed_forward: 14336
  heads: 32
  kv_heads: 8
  head_dim: 128
  vocabulary: 128256
  tied_embeddings: false
  context: 131072
  rope_base: 500000
