# GPUs. The fields are in docs/registry.md. A figure that no source gives, or that differs between products
# sold under one name, is left out. TFLOPS are dense. Prices are estimates, in US dollars a GPU-hour.
# `memory_options_gb` are among those that the npm package @huggingface/tasks lists.
# `memory_mib` is from the output of nvidia-smi, or on a GB10 from /proc/meminfo.

vr200:
  label: VR200 NVL72
  vendor: NVIDIA
  sort: 10
  aliases: [vrnvl72]

# InferenceX's April prices for the GB300 and B300 are 1.2 times the GB200's and B200's, with the same power.
gb300:
  label: GB300 NVL72
  vendor: NVIDIA
  architecture: Blackwell
  sort: 20
  aliases: [NVIDIA GB300, GB300 NVL72, gb300-nvl72]
  tdp_w: 1400
  prices:
    2026-04: { kw: 2.10, hyperscaler: 2.652, neocloud: 3.30, rental: 3.96 }
    2026-08: { kw: 2.12, hyperscaler: 2.31, neocloud: 2.79, rental: 3.30 }
  specs:
    memory_gb: 288
    memory_type: HBM3e
    bandwidth_gb_s: 8000
    fp4_tflops: 15000
    fp8_tflops: 5000
    bf16_tflops: 2500
  topology: { scale_up: NVLink 5, scale_up_switches: 18, scale_up_gb_s: 900, scale_up_gpus: 72 }
  sources:
    - &inferencex InferenceX by SemiAnalysis, April and August 2026, https://github.com/SemiAnalysisAI/InferenceX-app

gb200:
  label: GB200 NVL72
  vendor: NVIDIA
  architecture: Blackwell
  sort: 30
  aliases: [NVIDIA GB200, GB200 NVL72, gb200-nvl72]
  tdp_w: 1200
  prices:
    2026-04: { kw: 2.10, hyperscaler: 2.21, neocloud: 2.75, rental: 3.30 }
    2026-08: { kw: 1.87, hyperscaler: 1.86, neocloud: 2.26, rental: 2.60 }
  specs:
    memory_gb: 192
    memory_type: HBM3e
    bandwidth_gb_s: 8000
    fp4_tflops: 10000
    fp8_tflops: 5000
    bf16_tflops: 2500
  topology: { scale_up: NVLink 5, scale_up_switches: 18, scale_up_gb_s: 900, scale_up_gpus: 72 }
  sources: [*inferencex]

b300:
  label: B300
  vendor: NVIDIA
  architecture: Blackwell
  sort: 40
  aliases: [NVIDIA B300, NVIDIA B300 SXM6 AC]
  tdp_w: 1200
  prices:
    2026-04: { kw: 2.17, hyperscaler: 2.34, neocloud: 2.808, rental: 3.48 }
    2026-08: { kw: 1.90, hyperscaler: 2.26, neocloud: 2.52, rental: 3.00 }
  specs:
    memory_gb: 268
    memory_type: HBM3e
    bandwidth_gb_s: 8000
    fp4_tflops: 13500
    fp8_tflops: 4500
    bf16_tflops: 2250
  topology:
    scale_up: NVLink 5
    scale_up_switches: 2
    scale_up_gb_s: 900
    scale_up_gpus: 8
    nic: ConnectX-8
    scale_out: RoCE
    scale_out_gbit_s: 800
    rails: 8
  sources: [*inferencex]

b200:
  label: B200
  vendor: NVIDIA
  architecture: Blackwell
  sort: 50
  aliases: [NVIDIA B200]
  tdp_w: 1000
  prices:
    2026-04: { kw: 2.17, hyperscaler: 1.95, neocloud: 2.34, rental: 2.90 }
    2026-08: { kw: 1.71, hyperscaler: 1.73, neocloud: 2.07, rental: 2.60 }
  specs:
    memory_gb: 180
    memory_type: HBM3e
    bandwidth_gb_s: 8000
    fp4_tflops: 9000
    fp8_tflops: 4500
    bf16_tflops: 2250
  topology:
    scale_up: NVLink 5
    scale_up_switches: 2
    scale_up_gb_s: 900
    scale_up_gpus: 8
    nic: ConnectX-7
    scale_out: RoCE
    scale_out_gbit_s: 400
    rails: 4
  sources: [*inferencex]

h200:
  label: H200
  vendor: NVIDIA
  architecture: Hopper
  sort: 60
  aliases: [NVIDIA H200, H200 SXM, h200-sxm]
  tdp_w: 700
  prices:
    2026-04: { kw: 1.73, hyperscaler: 1.41, neocloud: 1.74, rental: 1.60 }
    2026-08: { kw: 1.37, hyperscaler: 1.22, neocloud: 1.59, rental: 2.05 }
  specs:
    { memory_gb: 141, memory_mib: 143771, memory_type: HBM3e, bandwidth_gb_s: 4800, fp8_tflops: 1979, bf16_tflops: 989 }
  topology:
    scale_up: NVLink 4
    scale_up_switches: 4
    scale_up_gb_s: 450
    scale_up_gpus: 8
    nic: ConnectX-7
    scale_out: InfiniBand
    scale_out_gbit_s: 400
    rails: 8
  sources: [*inferencex]

h100:
  label: H100
  vendor: NVIDIA
  architecture: Hopper
  sort: 70
  aliases: [NVIDIA H100 80GB HBM3, H100 SXM, h100-sxm, h100-sxm5]
  tdp_w: 700
  prices:
    2026-04: { kw: 1.73, hyperscaler: 1.30, neocloud: 1.69, rental: 1.30 }
    2026-08: { kw: 1.37, hyperscaler: 1.17, neocloud: 1.55, rental: 1.78 }
  specs:
    { memory_gb: 80, memory_mib: 81559, memory_type: HBM3, bandwidth_gb_s: 3350, fp8_tflops: 1979, bf16_tflops: 989 }
  topology:
    scale_up: NVLink 4
    scale_up_switches: 4
    scale_up_gb_s: 450
    scale_up_gpus: 8
    nic: ConnectX-7
    scale_out: RoCE
    scale_out_gbit_s: 400
    rails: 8
  sources: [*inferencex]

rtx6000pro:
  label: RTX PRO 6000
  vendor: NVIDIA
  architecture: Blackwell
  sort: 80
  aliases: [NVIDIA RTX PRO 6000 Blackwell Server Edition, RTX PRO 6000, rtx-pro-6000, rtxpro6000]
  tdp_w: 600
  prices:
    2026-08: { kw: 0.975, hyperscaler: 0.68, neocloud: 0.75, rental: 0.52 }
  specs: { memory_gb: 96, bandwidth_gb_s: 1597 }
  sources:
    - *inferencex
    - profiler/perf/RTXPRO6000/hardware.yaml in https://github.com/casys-kaist/LLMServingSim

mi355x:
  label: MI355X
  vendor: AMD
  architecture: CDNA 4
  sort: 90
  aliases: [AMD Instinct MI355X]
  tdp_w: 1400
  prices:
    2026-04: { kw: 2.65, hyperscaler: 1.48, neocloud: 1.90, rental: 2.10 }
    2026-08: { kw: 2.09, hyperscaler: 1.50, neocloud: 2.09, rental: 2.10 }
  specs:
    memory_gb: 288
    memory_type: HBM3e
    bandwidth_gb_s: 8000
    fp4_tflops: 10066
    fp8_tflops: 5033
    bf16_tflops: 2516
  topology:
    scale_up: Infinity Fabric
    scale_up_switches: 0
    # Seven links of 76.8 GB/s each way, as InferenceX's docs/gpu-specs.md says. Its table shows 576.
    scale_up_gb_s: 537.6
    scale_up_gpus: 8
    nic: Pollara
    scale_out: RoCE
    scale_out_gbit_s: 400
    rails: 8
  sources: [*inferencex]

mi325x:
  label: MI325X
  vendor: AMD
  architecture: CDNA 3
  sort: 100
  aliases: [AMD Instinct MI325X]
  tdp_w: 1000
  prices:
    2026-04: { kw: 2.18, hyperscaler: 1.28, neocloud: 1.59, rental: 1.80 }
    2026-08: { kw: 1.69, hyperscaler: 1.10, neocloud: 1.32, rental: 1.60 }
  specs: { memory_gb: 256, memory_type: HBM3e, bandwidth_gb_s: 6000, fp8_tflops: 2615, bf16_tflops: 1307 }
  topology:
    scale_up: Infinity Fabric
    scale_up_switches: 0
    scale_up_gb_s: 448
    scale_up_gpus: 8
    nic: Pollara
    scale_out: RoCE
    scale_out_gbit_s: 400
    rails: 8
  sources: [*inferencex]

mi300x:
  label: MI300X
  vendor: AMD
  architecture: CDNA 3
  sort: 110
  aliases: [AMD Instinct MI300X]
  tdp_w: 750
  prices:
    2026-04: { kw: 1.79, hyperscaler: 1.12, neocloud: 1.40, rental: 1.55 }
    2026-08: { kw: 1.39, hyperscaler: 0.95, neocloud: 1.16, rental: 1.30 }
  specs: { memory_gb: 192, memory_type: HBM3, bandwidth_gb_s: 5300, fp8_tflops: 2615, bf16_tflops: 1307 }
  topology:
    scale_up: Infinity Fabric
    scale_up_switches: 0
    scale_up_gb_s: 448
    scale_up_gpus: 8
    nic: Pollara
    scale_out: RoCE
    scale_out_gbit_s: 400
    rails: 8
  sources: [*inferencex]

tpuv7:
  label: TPU v7
  vendor: Google
  sort: 120

jalapeno:
  label: Jalapeño
  sort: 130

# Other data-centre cards. None has a shipped price.

h100-nvl:
  label: H100 NVL
  vendor: NVIDIA
  architecture: Hopper
  sort: 140
  aliases: [NVIDIA H100 NVL, H100 NVL]
  tdp_w: 400
  specs: { memory_gb: 94, memory_type: HBM3, bandwidth_gb_s: 3900 }
  sources:
    - https://www.aiminingco.com/gpu/h100-nvl/specs

h100-pcie:
  label: H100 PCIe
  vendor: NVIDIA
  architecture: Hopper
  sort: 150
  aliases: [NVIDIA H100 PCIe, H100 PCIe]
  tdp_w: 350
  specs: { memory_gb: 80, memory_type: HBM2e, bandwidth_gb_s: 2039 }
  sources:
    - &wikipedia Wikipedia's list of Nvidia GPUs, as copied in June 2025 by https://github.com/voidful/gpu-info-api

l40s:
  label: L40S
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 160
  aliases: [NVIDIA L40S]
  tdp_w: 350
  specs: { memory_gb: 48, memory_mib: 46068, bandwidth_gb_s: 864, fp8_tflops: 733, bf16_tflops: 362 }
  sources:
    - &huggingface Hugging Face, packages/tasks/src/hardware-nvidia.ts in https://github.com/huggingface/huggingface.js
    - &gpu-specs GPU Specs, specs.md in https://github.com/winston-zhang-orz/gpu-specs

# For results that do not say which of the four.
a100:
  label: A100
  vendor: NVIDIA
  architecture: Ampere
  sort: 170
  aliases: [NVIDIA A100]
  specs: { memory_options_gb: [40, 80], bf16_tflops: 312 }
  sources: [*gpu-specs]

a100-sxm-80gb:
  label: A100 SXM 80 GB
  vendor: NVIDIA
  architecture: Ampere
  sort: 180
  aliases: [NVIDIA A100-SXM4-80GB, A100-SXM4-80GB]
  tdp_w: 400
  specs: { memory_gb: 80, memory_type: HBM2e, bandwidth_gb_s: 2039, bf16_tflops: 312 }
  sources:
    - &a100 https://www.thundercompute.com/blog/nvidia-a100-specs-full-guide
    - *gpu-specs

a100-sxm-40gb:
  label: A100 SXM 40 GB
  vendor: NVIDIA
  architecture: Ampere
  sort: 190
  aliases: [NVIDIA A100-SXM4-40GB, A100-SXM4-40GB]
  tdp_w: 400
  specs: { memory_gb: 40, memory_type: HBM2, bandwidth_gb_s: 1555, bf16_tflops: 312 }
  sources: [*a100, *gpu-specs]

a100-pcie-80gb:
  label: A100 PCIe 80 GB
  vendor: NVIDIA
  architecture: Ampere
  sort: 200
  aliases: [NVIDIA A100 80GB PCIe, A100 80GB PCIe]
  tdp_w: 300
  specs: { memory_gb: 80, memory_type: HBM2e, bandwidth_gb_s: 1935, bf16_tflops: 312 }
  sources: [*a100, *gpu-specs]

a100-pcie-40gb:
  label: A100 PCIe 40 GB
  vendor: NVIDIA
  architecture: Ampere
  sort: 210
  aliases: [NVIDIA A100-PCIE-40GB]
  tdp_w: 250
  specs: { memory_gb: 40, memory_type: HBM2, bandwidth_gb_s: 1555, bf16_tflops: 312 }
  sources: [*a100, *gpu-specs]

a40:
  label: A40
  vendor: NVIDIA
  architecture: Ampere
  sort: 211
  aliases: [NVIDIA A40]
  tdp_w: 300
  specs: { memory_gb: 48, memory_mib: 46068, memory_type: GDDR6, bandwidth_gb_s: 696 }
  sources: [*wikipedia]

a10:
  label: A10
  vendor: NVIDIA
  architecture: Ampere
  sort: 212
  aliases: [NVIDIA A10]
  tdp_w: 150
  specs: { memory_gb: 24, memory_mib: 23028, memory_type: GDDR6, bandwidth_gb_s: 600 }
  sources: [*wikipedia]

l4:
  label: L4
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 213
  aliases: [NVIDIA L4]
  tdp_w: 72
  specs: { memory_gb: 24, memory_mib: 23034, memory_type: GDDR6, bandwidth_gb_s: 300 }
  sources: [*wikipedia]

t4:
  label: T4
  vendor: NVIDIA
  architecture: Turing
  sort: 214
  aliases: [Tesla T4, NVIDIA T4, NVIDIA Tesla T4]
  tdp_w: 70
  specs: { memory_gb: 16, memory_mib: 15360, memory_type: GDDR6, bandwidth_gb_s: 320 }
  sources: [*wikipedia]

mi210:
  label: MI210
  vendor: AMD
  architecture: CDNA 2
  sort: 215
  aliases: [AMD Instinct MI210, Instinct MI210]
  tdp_w: 300
  specs: { memory_gb: 64, memory_type: HBM2e, bandwidth_gb_s: 1638 }
  sources:
    - &wikipedia-amd Wikipedia's list of AMD GPUs, as copied in June 2025 by https://github.com/voidful/gpu-info-api

mi100:
  label: MI100
  vendor: AMD
  architecture: CDNA
  sort: 216
  aliases: [AMD Instinct MI100, Instinct MI100]
  tdp_w: 300
  specs: { memory_gb: 32, memory_type: HBM2, bandwidth_gb_s: 1229 }
  sources: [*wikipedia-amd]

# Desktop GeForce cards. A laptop GPU of the same number is another chip, and has no entry.

rtx5090:
  label: RTX 5090
  vendor: NVIDIA
  architecture: Blackwell
  sort: 220
  aliases: [NVIDIA GeForce RTX 5090, GeForce RTX 5090, RTX 5090, rtx-5090]
  desktop: true
  tdp_w: 575
  specs: { memory_gb: 32, memory_type: GDDR7, bandwidth_gb_s: 1792 }
  sources: [*wikipedia]

rtx5080:
  label: RTX 5080
  vendor: NVIDIA
  architecture: Blackwell
  sort: 230
  aliases: [NVIDIA GeForce RTX 5080, GeForce RTX 5080, RTX 5080, rtx-5080]
  desktop: true
  tdp_w: 360
  specs: { memory_gb: 16, memory_type: GDDR7, bandwidth_gb_s: 960 }
  sources: [*wikipedia]

rtx5070ti:
  label: RTX 5070 Ti
  vendor: NVIDIA
  architecture: Blackwell
  sort: 240
  aliases: [NVIDIA GeForce RTX 5070 Ti, GeForce RTX 5070 Ti, RTX 5070 Ti, rtx-5070-ti]
  desktop: true
  tdp_w: 300
  specs: { memory_gb: 16, memory_type: GDDR7, bandwidth_gb_s: 896 }
  sources: [*wikipedia]

rtx5070:
  label: RTX 5070
  vendor: NVIDIA
  architecture: Blackwell
  sort: 250
  aliases: [NVIDIA GeForce RTX 5070, GeForce RTX 5070, RTX 5070, rtx-5070]
  desktop: true
  tdp_w: 250
  specs: { memory_gb: 12, memory_type: GDDR7, bandwidth_gb_s: 672 }
  sources: [*wikipedia]

rtx5060ti:
  label: RTX 5060 Ti
  vendor: NVIDIA
  architecture: Blackwell
  sort: 260
  aliases: [NVIDIA GeForce RTX 5060 Ti, GeForce RTX 5060 Ti, RTX 5060 Ti, rtx-5060-ti]
  desktop: true
  tdp_w: 180
  specs: { memory_options_gb: [8, 16], memory_type: GDDR7, bandwidth_gb_s: 448 }
  sources: [*wikipedia]

rtx5060:
  label: RTX 5060
  vendor: NVIDIA
  architecture: Blackwell
  sort: 270
  aliases: [NVIDIA GeForce RTX 5060, GeForce RTX 5060, RTX 5060, rtx-5060]
  desktop: true
  tdp_w: 145
  specs: { memory_gb: 8, memory_type: GDDR7, bandwidth_gb_s: 448 }
  sources: [*wikipedia]

rtx5050:
  label: RTX 5050
  vendor: NVIDIA
  architecture: Blackwell
  sort: 280
  aliases: [NVIDIA GeForce RTX 5050, GeForce RTX 5050, RTX 5050, rtx-5050]
  desktop: true
  specs: { memory_gb: 8, memory_type: GDDR6 }
  sources: [*wikipedia]

rtx4090:
  label: RTX 4090
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 290
  aliases: [NVIDIA GeForce RTX 4090, GeForce RTX 4090, RTX 4090, rtx-4090]
  desktop: true
  tdp_w: 450
  specs: { memory_gb: 24, memory_type: GDDR6X, bandwidth_gb_s: 1008 }
  sources: [*wikipedia]

rtx4080super:
  label: RTX 4080 SUPER
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 300
  aliases: [NVIDIA GeForce RTX 4080 SUPER, GeForce RTX 4080 SUPER, RTX 4080 SUPER, rtx-4080-super]
  desktop: true
  tdp_w: 320
  specs: { memory_gb: 16, memory_type: GDDR6X, bandwidth_gb_s: 736 }
  sources: [*wikipedia]

rtx4080:
  label: RTX 4080
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 310
  aliases: [NVIDIA GeForce RTX 4080, GeForce RTX 4080, RTX 4080, rtx-4080]
  desktop: true
  tdp_w: 320
  specs: { memory_gb: 16, memory_type: GDDR6X, bandwidth_gb_s: 717 }
  sources: [*wikipedia]

rtx4070tisuper:
  label: RTX 4070 Ti SUPER
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 320
  aliases: [NVIDIA GeForce RTX 4070 Ti SUPER, GeForce RTX 4070 Ti SUPER, RTX 4070 Ti SUPER, rtx-4070-ti-super]
  desktop: true
  tdp_w: 285
  specs: { memory_gb: 16, memory_type: GDDR6X, bandwidth_gb_s: 672 }
  sources: [*wikipedia]

rtx4070ti:
  label: RTX 4070 Ti
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 330
  aliases: [NVIDIA GeForce RTX 4070 Ti, GeForce RTX 4070 Ti, RTX 4070 Ti, rtx-4070-ti]
  desktop: true
  tdp_w: 285
  specs: { memory_gb: 12, memory_type: GDDR6X, bandwidth_gb_s: 504 }
  sources: [*wikipedia]

rtx4070super:
  label: RTX 4070 SUPER
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 340
  aliases: [NVIDIA GeForce RTX 4070 SUPER, GeForce RTX 4070 SUPER, RTX 4070 SUPER, rtx-4070-super]
  desktop: true
  tdp_w: 220
  specs: { memory_gb: 12, memory_type: GDDR6X, bandwidth_gb_s: 504 }
  sources: [*wikipedia]

rtx4070:
  label: RTX 4070
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 350
  aliases: [NVIDIA GeForce RTX 4070, GeForce RTX 4070, RTX 4070, rtx-4070]
  desktop: true
  tdp_w: 200
  specs: { memory_gb: 12 }
  sources: [*wikipedia]

rtx4060ti:
  label: RTX 4060 Ti
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 360
  aliases: [NVIDIA GeForce RTX 4060 Ti, GeForce RTX 4060 Ti, RTX 4060 Ti, rtx-4060-ti]
  desktop: true
  tdp_w: 160
  specs: { memory_options_gb: [8, 16], memory_type: GDDR6, bandwidth_gb_s: 288 }
  sources: [*wikipedia]

rtx4060:
  label: RTX 4060
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 370
  aliases: [NVIDIA GeForce RTX 4060, GeForce RTX 4060, RTX 4060, rtx-4060]
  desktop: true
  tdp_w: 115
  specs: { memory_gb: 8, memory_type: GDDR6, bandwidth_gb_s: 272 }
  sources: [*wikipedia]

rtx3090ti:
  label: RTX 3090 Ti
  vendor: NVIDIA
  architecture: Ampere
  sort: 380
  aliases: [NVIDIA GeForce RTX 3090 Ti, GeForce RTX 3090 Ti, RTX 3090 Ti, rtx-3090-ti]
  desktop: true
  tdp_w: 450
  specs: { memory_gb: 24, memory_type: GDDR6X, bandwidth_gb_s: 1008 }
  sources: [*wikipedia]

rtx3090:
  label: RTX 3090
  vendor: NVIDIA
  architecture: Ampere
  sort: 390
  aliases: [NVIDIA GeForce RTX 3090, GeForce RTX 3090, RTX 3090, rtx-3090]
  desktop: true
  tdp_w: 350
  specs: { memory_gb: 24, memory_type: GDDR6X, bandwidth_gb_s: 936 }
  sources: [*wikipedia]

rtx3080ti:
  label: RTX 3080 Ti
  vendor: NVIDIA
  architecture: Ampere
  sort: 400
  aliases: [NVIDIA GeForce RTX 3080 Ti, GeForce RTX 3080 Ti, RTX 3080 Ti, rtx-3080-ti]
  desktop: true
  tdp_w: 350
  specs: { memory_gb: 12, memory_type: GDDR6X, bandwidth_gb_s: 912 }
  sources: [*wikipedia]

rtx3080:
  label: RTX 3080
  vendor: NVIDIA
  architecture: Ampere
  sort: 410
  aliases: [NVIDIA GeForce RTX 3080, GeForce RTX 3080, RTX 3080, rtx-3080]
  desktop: true
  specs: { memory_type: GDDR6X, bandwidth_by_memory_gb: { 10: 760, 12: 912 } }
  sources: [*wikipedia]

rtx3070ti:
  label: RTX 3070 Ti
  vendor: NVIDIA
  architecture: Ampere
  sort: 420
  aliases: [NVIDIA GeForce RTX 3070 Ti, GeForce RTX 3070 Ti, RTX 3070 Ti, rtx-3070-ti]
  desktop: true
  tdp_w: 290
  specs: { memory_gb: 8, memory_type: GDDR6X, bandwidth_gb_s: 608 }
  sources: [*wikipedia]

rtx3070:
  label: RTX 3070
  vendor: NVIDIA
  architecture: Ampere
  sort: 430
  aliases: [NVIDIA GeForce RTX 3070, GeForce RTX 3070, RTX 3070, rtx-3070]
  desktop: true
  tdp_w: 220
  specs: { memory_gb: 8, memory_type: GDDR6, bandwidth_gb_s: 448 }
  sources: [*wikipedia]

rtx3060ti:
  label: RTX 3060 Ti
  vendor: NVIDIA
  architecture: Ampere
  sort: 440
  aliases: [NVIDIA GeForce RTX 3060 Ti, GeForce RTX 3060 Ti, RTX 3060 Ti, rtx-3060-ti]
  desktop: true
  tdp_w: 200
  specs: { memory_gb: 8 }
  sources: [*wikipedia]

rtx3060:
  label: RTX 3060
  vendor: NVIDIA
  architecture: Ampere
  sort: 450
  aliases: [NVIDIA GeForce RTX 3060, GeForce RTX 3060, RTX 3060, rtx-3060]
  desktop: true
  tdp_w: 170
  specs: { memory_type: GDDR6, bandwidth_by_memory_gb: { 8: 240, 12: 360 } }
  sources: [*wikipedia]

rtx3050:
  label: RTX 3050
  vendor: NVIDIA
  architecture: Ampere
  sort: 460
  aliases: [NVIDIA GeForce RTX 3050, GeForce RTX 3050, RTX 3050, rtx-3050]
  desktop: true
  specs: { memory_options_gb: [6, 8], memory_type: GDDR6 }
  sources: [*wikipedia]

rtx2080ti:
  label: RTX 2080 Ti
  vendor: NVIDIA
  architecture: Turing
  sort: 461
  aliases: [NVIDIA GeForce RTX 2080 Ti, GeForce RTX 2080 Ti, RTX 2080 Ti, rtx-2080-ti]
  desktop: true
  tdp_w: 250
  specs: { memory_gb: 11, memory_type: GDDR6, bandwidth_gb_s: 616 }
  sources: [*wikipedia]

rtx2080super:
  label: RTX 2080 SUPER
  vendor: NVIDIA
  architecture: Turing
  sort: 462
  aliases: [NVIDIA GeForce RTX 2080 SUPER, GeForce RTX 2080 SUPER, RTX 2080 SUPER, rtx-2080-super]
  desktop: true
  tdp_w: 250
  specs: { memory_gb: 8, memory_type: GDDR6, bandwidth_gb_s: 496 }
  sources: [*wikipedia]

gtx1660ti:
  label: GTX 1660 Ti
  vendor: NVIDIA
  architecture: Turing
  sort: 463
  aliases: [NVIDIA GeForce GTX 1660 Ti, GeForce GTX 1660 Ti, GTX 1660 Ti, gtx-1660-ti]
  desktop: true
  tdp_w: 120
  specs: { memory_gb: 6, memory_type: GDDR6, bandwidth_gb_s: 288 }
  sources: [*wikipedia]

gtx1080ti:
  label: GTX 1080 Ti
  vendor: NVIDIA
  architecture: Pascal
  sort: 464
  aliases: [NVIDIA GeForce GTX 1080 Ti, GeForce GTX 1080 Ti, GTX 1080 Ti, gtx-1080-ti]
  desktop: true
  tdp_w: 250
  specs: { memory_gb: 11, memory_type: GDDR5X, bandwidth_gb_s: 484 }
  sources: [*wikipedia]

# Workstation cards.

rtx6000pro-workstation:
  label: RTX PRO 6000 Workstation
  vendor: NVIDIA
  architecture: Blackwell
  sort: 465
  aliases: [NVIDIA RTX PRO 6000 Blackwell Workstation Edition, RTX PRO 6000 Workstation]
  desktop: true
  tdp_w: 600
  specs: { memory_gb: 96, memory_type: GDDR7, bandwidth_gb_s: 1792 }
  sources: [*wikipedia]

rtx6000ada:
  label: RTX 6000 Ada
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 466
  aliases: [NVIDIA RTX 6000 Ada Generation, RTX 6000 Ada]
  desktop: true
  tdp_w: 300
  specs: { memory_gb: 48, memory_type: GDDR6, bandwidth_gb_s: 960 }
  sources: [*wikipedia]

rtx5000ada:
  label: RTX 5000 Ada
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 467
  aliases: [NVIDIA RTX 5000 Ada Generation, RTX 5000 Ada]
  desktop: true
  tdp_w: 250
  specs: { memory_gb: 32, memory_type: GDDR6, bandwidth_gb_s: 576 }
  sources: [*wikipedia]

rtx4000ada:
  label: RTX 4000 Ada
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 468
  aliases: [NVIDIA RTX 4000 Ada Generation, RTX 4000 Ada]
  desktop: true
  tdp_w: 130
  specs: { memory_gb: 20, memory_type: GDDR6, bandwidth_gb_s: 360 }
  sources: [*wikipedia]

rtx4000sffada:
  label: RTX 4000 SFF Ada
  vendor: NVIDIA
  architecture: Ada Lovelace
  sort: 469
  aliases: [NVIDIA RTX 4000 SFF Ada Generation, RTX 4000 SFF Ada]
  desktop: true
  tdp_w: 70
  specs: { memory_gb: 20, memory_type: GDDR6, bandwidth_gb_s: 280 }
  sources: [*wikipedia]

rtxa6000:
  label: RTX A6000
  vendor: NVIDIA
  architecture: Ampere
  sort: 470
  aliases: [NVIDIA RTX A6000, RTX A6000]
  desktop: true
  tdp_w: 300
  specs: { memory_gb: 48, memory_type: GDDR6, bandwidth_gb_s: 768 }
  sources: [*wikipedia]

rtxa5000:
  label: RTX A5000
  vendor: NVIDIA
  architecture: Ampere
  sort: 471
  aliases: [NVIDIA RTX A5000, RTX A5000]
  desktop: true
  tdp_w: 230
  specs: { memory_gb: 24, memory_type: GDDR6, bandwidth_gb_s: 768 }
  sources: [*wikipedia]

rtxa4000:
  label: RTX A4000
  vendor: NVIDIA
  architecture: Ampere
  sort: 472
  aliases: [NVIDIA RTX A4000, RTX A4000]
  desktop: true
  tdp_w: 140
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 448 }
  sources: [*wikipedia]

# Desktop Radeon cards.

rx9070xt:
  label: RX 9070 XT
  vendor: AMD
  architecture: RDNA 4
  sort: 473
  aliases: [AMD Radeon RX 9070 XT, Radeon RX 9070 XT, RX 9070 XT]
  desktop: true
  tdp_w: 304
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 640 }
  sources: [*wikipedia-amd]

rx9070:
  label: RX 9070
  vendor: AMD
  architecture: RDNA 4
  sort: 474
  aliases: [AMD Radeon RX 9070, Radeon RX 9070, RX 9070]
  desktop: true
  tdp_w: 220
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 640 }
  sources: [*wikipedia-amd]

rx9060xt:
  label: RX 9060 XT
  vendor: AMD
  architecture: RDNA 4
  sort: 475
  aliases: [AMD Radeon RX 9060 XT, Radeon RX 9060 XT, RX 9060 XT]
  desktop: true
  specs: { memory_options_gb: [8, 16], memory_type: GDDR6, bandwidth_gb_s: 320 }
  sources: [*wikipedia-amd]

rx7900xtx:
  label: RX 7900 XTX
  vendor: AMD
  architecture: RDNA 3
  sort: 476
  aliases: [AMD Radeon RX 7900 XTX, Radeon RX 7900 XTX, RX 7900 XTX]
  desktop: true
  tdp_w: 355
  specs: { memory_gb: 24, memory_type: GDDR6, bandwidth_gb_s: 960 }
  sources: [*wikipedia-amd]

rx7900xt:
  label: RX 7900 XT
  vendor: AMD
  architecture: RDNA 3
  sort: 477
  aliases: [AMD Radeon RX 7900 XT, Radeon RX 7900 XT, RX 7900 XT]
  desktop: true
  tdp_w: 315
  specs: { memory_gb: 20, memory_type: GDDR6, bandwidth_gb_s: 800 }
  sources: [*wikipedia-amd]

rx7900gre:
  label: RX 7900 GRE
  vendor: AMD
  architecture: RDNA 3
  sort: 478
  aliases: [AMD Radeon RX 7900 GRE, Radeon RX 7900 GRE, RX 7900 GRE]
  desktop: true
  tdp_w: 260
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 576 }
  sources: [*wikipedia-amd]

rx7800xt:
  label: RX 7800 XT
  vendor: AMD
  architecture: RDNA 3
  sort: 479
  aliases: [AMD Radeon RX 7800 XT, Radeon RX 7800 XT, RX 7800 XT]
  desktop: true
  tdp_w: 263
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 624 }
  sources: [*wikipedia-amd]

rx7700xt:
  label: RX 7700 XT
  vendor: AMD
  architecture: RDNA 3
  sort: 480
  aliases: [AMD Radeon RX 7700 XT, Radeon RX 7700 XT, RX 7700 XT]
  desktop: true
  tdp_w: 245
  specs: { memory_gb: 12, memory_type: GDDR6, bandwidth_gb_s: 432 }
  sources: [*wikipedia-amd]

rx7600xt:
  label: RX 7600 XT
  vendor: AMD
  architecture: RDNA 3
  sort: 481
  aliases: [AMD Radeon RX 7600 XT, Radeon RX 7600 XT, RX 7600 XT]
  desktop: true
  tdp_w: 190
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 288 }
  sources: [*wikipedia-amd]

rx7600:
  label: RX 7600
  vendor: AMD
  architecture: RDNA 3
  sort: 482
  aliases: [AMD Radeon RX 7600, Radeon RX 7600, RX 7600]
  desktop: true
  tdp_w: 165
  specs: { memory_gb: 8, memory_type: GDDR6, bandwidth_gb_s: 288 }
  sources: [*wikipedia-amd]

rx6900xt:
  label: RX 6900 XT
  vendor: AMD
  architecture: RDNA 2
  sort: 483
  aliases: [AMD Radeon RX 6900 XT, Radeon RX 6900 XT, RX 6900 XT]
  desktop: true
  tdp_w: 300
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 512 }
  sources: [*wikipedia-amd]

rx6800xt:
  label: RX 6800 XT
  vendor: AMD
  architecture: RDNA 2
  sort: 484
  aliases: [AMD Radeon RX 6800 XT, Radeon RX 6800 XT, RX 6800 XT]
  desktop: true
  tdp_w: 300
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 512 }
  sources: [*wikipedia-amd]

rx6800:
  label: RX 6800
  vendor: AMD
  architecture: RDNA 2
  sort: 485
  aliases: [AMD Radeon RX 6800, Radeon RX 6800, RX 6800]
  desktop: true
  tdp_w: 250
  specs: { memory_gb: 16, memory_type: GDDR6, bandwidth_gb_s: 512 }
  sources: [*wikipedia-amd]

# Unified memory. Its size is left out where the buyer chooses it.

gb10:
  label: GB10
  vendor: NVIDIA
  architecture: Blackwell
  sort: 500
  aliases: [NVIDIA GB10, DGX Spark, dgx-spark]
  tdp_w: 140
  specs: { memory_gb: 128, memory_mib: 124610, bandwidth_gb_s: 273, unified: true }
  sources:
    - https://huggingface.co/hardware/gb10
    - https://huggingface.co/blog/exolabs/the-dgx-spark-handbook

strix-halo:
  label: Strix Halo (Radeon 8060S)
  vendor: AMD
  architecture: RDNA 3.5
  sort: 510
  aliases:
    - Strix Halo
    - AMD Radeon 8060S Graphics
    - Radeon 8060S Graphics
    - AMD Radeon(TM) 8060S Graphics
    - Radeon 8060S
    - Ryzen AI MAX+ 395
  specs: { memory_options_gb: [64, 96, 128], memory_type: LPDDR5X, bandwidth_gb_s: 256, unified: true }
  sources:
    - llm-bench/README.md in https://github.com/lhl/strix-halo-testing

# Its bandwidth is that of whatever memory its machine was given.
radeon680m:
  label: Radeon 680M
  vendor: AMD
  architecture: RDNA 2
  sort: 515
  aliases: [AMD Radeon 680M, Radeon 680M]
  specs: { unified: true }

m5ultra:
  label: M5 Ultra
  vendor: Apple
  architecture: M5
  sort: 520
  aliases: [Apple M5 Ultra, M5 Ultra, m5-ultra]
  specs: { memory_options_gb: [96, 256, 512], unified: true }

# The M3 Max, M4 Max and M5 Max each come with two bandwidths, under one name.
m5max:
  label: M5 Max
  vendor: Apple
  architecture: M5
  sort: 530
  aliases: [Apple M5 Max, M5 Max, m5-max]
  specs:
    bandwidth_by_cores: { 32: 460, 40: 614 }
    bandwidth_by_memory_gb: { 36: 460, 48: 614, 64: 614, 128: 614 }
    unified: true
  sources:
    - https://github.com/0xBakeer/inference-atlas/pull/194

m5pro:
  label: M5 Pro
  vendor: Apple
  architecture: M5
  sort: 540
  aliases: [Apple M5 Pro, M5 Pro, m5-pro]
  specs: { memory_options_gb: [24, 48, 64], bandwidth_gb_s: 307, unified: true }
  sources:
    - &m5 https://github.com/kennss/SiliconScope/releases/tag/v2.1.2

m5:
  label: M5
  vendor: Apple
  architecture: M5
  sort: 550
  aliases: [Apple M5]
  specs: { memory_options_gb: [16, 24, 32], bandwidth_gb_s: 153, unified: true }
  sources: [*m5]

m4max:
  label: M4 Max
  vendor: Apple
  architecture: M4
  sort: 560
  aliases: [Apple M4 Max, M4 Max, m4-max]
  specs:
    bandwidth_by_cores: { 32: 410, 40: 546 }
    bandwidth_by_memory_gb: { 36: 410, 48: 546, 64: 546, 128: 546 }
    unified: true
  sources:
    - https://github.com/youssofal/MTPLX/issues/64

m4pro:
  label: M4 Pro
  vendor: Apple
  architecture: M4
  sort: 570
  aliases: [Apple M4 Pro, M4 Pro, m4-pro]
  specs: { memory_options_gb: [24, 48, 64], bandwidth_gb_s: 273, unified: true }
  sources:
    - &apple https://llmcheck.net/blog/apple-silicon-memory-bandwidth-llm/

m4:
  label: M4
  vendor: Apple
  architecture: M4
  sort: 580
  aliases: [Apple M4]
  specs: { memory_options_gb: [16, 24, 32], bandwidth_gb_s: 120, unified: true }
  sources: [*apple]

m3ultra:
  label: M3 Ultra
  vendor: Apple
  architecture: M3
  sort: 590
  aliases: [Apple M3 Ultra, M3 Ultra, m3-ultra]
  specs: { memory_options_gb: [96, 256, 512], bandwidth_gb_s: 819, unified: true }
  sources:
    - https://craftrigs.pages.dev/comparisons/apple-silicon-llm-benchmarks

m3max:
  label: M3 Max
  vendor: Apple
  architecture: M3
  sort: 600
  aliases: [Apple M3 Max, M3 Max, m3-max]
  specs:
    bandwidth_by_cores: { 30: 300, 40: 400 }
    bandwidth_by_memory_gb: { 36: 300, 48: 400, 64: 400, 96: 300, 128: 400 }
    unified: true
  sources:
    - research/hardware/apple_silicon.md in https://github.com/sterlenjohnson/ViVi-Buddy
    - https://github.com/philipturner/applegpuinfo/issues/4

m3pro:
  label: M3 Pro
  vendor: Apple
  architecture: M3
  sort: 610
  aliases: [Apple M3 Pro, M3 Pro, m3-pro]
  specs: { memory_options_gb: [18, 36], bandwidth_gb_s: 150, unified: true }
  sources: [*apple]

m3:
  label: M3
  vendor: Apple
  architecture: M3
  sort: 620
  aliases: [Apple M3]
  specs: { memory_options_gb: [8, 16, 24], bandwidth_gb_s: 100, unified: true }
  sources: [*apple]

m2ultra:
  label: M2 Ultra
  vendor: Apple
  architecture: M2
  sort: 630
  aliases: [Apple M2 Ultra, M2 Ultra, m2-ultra]
  specs: { memory_options_gb: [64, 128, 192], bandwidth_gb_s: 800, unified: true }
  sources: [*apple]

m2max:
  label: M2 Max
  vendor: Apple
  architecture: M2
  sort: 640
  aliases: [Apple M2 Max, M2 Max, m2-max]
  specs: { memory_options_gb: [32, 64, 96], bandwidth_gb_s: 400, unified: true }
  sources: [*apple]

m2pro:
  label: M2 Pro
  vendor: Apple
  architecture: M2
  sort: 650
  aliases: [Apple M2 Pro, M2 Pro, m2-pro]
  specs: { memory_options_gb: [16, 32], bandwidth_gb_s: 200, unified: true }
  sources: [*apple]

m2:
  label: M2
  vendor: Apple
  architecture: M2
  sort: 660
  aliases: [Apple M2]
  specs: { memory_options_gb: [8, 16, 24], bandwidth_gb_s: 100, unified: true }
  sources: [*apple]

m1ultra:
  label: M1 Ultra
  vendor: Apple
  architecture: M1
  sort: 670
  aliases: [Apple M1 Ultra, M1 Ultra, m1-ultra]
  specs: { memory_options_gb: [64, 128], bandwidth_gb_s: 800, unified: true }
  sources: [*apple]

m1max:
  label: M1 Max
  vendor: Apple
  architecture: M1
  sort: 680
  aliases: [Apple M1 Max, M1 Max, m1-max]
  specs: { memory_options_gb: [32, 64], bandwidth_gb_s: 400, unified: true }
  sources: [*apple]

m1pro:
  label: M1 Pro
  vendor: Apple
  architecture: M1
  sort: 690
  aliases: [Apple M1 Pro, M1 Pro, m1-pro]
  specs: { memory_options_gb: [16, 32], bandwidth_gb_s: 200, unified: true }
  sources: [*apple]

m1:
  label: M1
  vendor: Apple
  architecture: M1
  sort: 700
  aliases: [Apple M1]
  specs: { memory_options_gb: [8, 16], bandwidth_gb_s: 68, unified: true }
  sources: [*apple]
