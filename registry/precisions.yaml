# Precisions. The fields are in docs/registry.md.

fp4: { label: FP4, shape: circle, bits: 4.5, model_suffix: true, aliases: [nvfp4, mxfp4, mxfp4_moe, MXFP4 MoE] }
fp8: { label: FP8, shape: square, bits: 8, model_suffix: true }
bf16: { label: BF16, shape: triangle, bits: 16, aliases: [bfloat16] }
int4: { label: INT4, shape: diamond, bits: 4.5 }
int8: { label: INT8, shape: diamond, bits: 8 }
fp16: { label: FP16, shape: triangle, bits: 16, aliases: [f16, float16] }
fp32: { label: FP32, shape: triangle, bits: 32, aliases: [f32, float32] }

# GGUF's quantisations. Each mixes widths in its own way, so none is an alias of int4 or int8.
q8_0: { label: Q8_0, shape: star }
q8_k_xl: { label: Q8_K_XL, shape: star }
q6_k: { label: Q6_K, shape: star }
q6_k_xl: { label: Q6_K_XL, shape: star }
q5_k_xl: { label: Q5_K_XL, shape: pin }
q5_k_m: { label: Q5_K_M, shape: pin }
q5_k_s: { label: Q5_K_S, shape: pin }
q5_1: { label: Q5_1, shape: pin }
q5_0: { label: Q5_0, shape: pin }
q4_k_xl: { label: Q4_K_XL, shape: pin }
q4_k_m: { label: Q4_K_M, shape: pin }
q4_k_s: { label: Q4_K_S, shape: pin }
q4_1: { label: Q4_1, shape: pin }
q4_0: { label: Q4_0, shape: pin }
iq4_nl: { label: IQ4_NL, shape: pin }
iq4_xs: { label: IQ4_XS, shape: pin }
q3_k_xl: { label: Q3_K_XL, shape: arrow }
q3_k_l: { label: Q3_K_L, shape: arrow }
q3_k_m: { label: Q3_K_M, shape: arrow }
q3_k_s: { label: Q3_K_S, shape: arrow }
iq3_m: { label: IQ3_M, shape: arrow }
iq3_s: { label: IQ3_S, shape: arrow }
iq3_xs: { label: IQ3_XS, shape: arrow }
iq3_xxs: { label: IQ3_XXS, shape: arrow }
q2_k_xl: { label: Q2_K_XL, shape: arrow }
q2_k: { label: Q2_K, shape: arrow }
q2_k_s: { label: Q2_K_S, shape: arrow }
iq2_m: { label: IQ2_M, shape: arrow }
iq2_s: { label: IQ2_S, shape: arrow }
iq2_xs: { label: IQ2_XS, shape: arrow }
iq2_xxs: { label: IQ2_XXS, shape: arrow }
tq2_0: { label: TQ2_0, shape: arrow }
iq1_m: { label: IQ1_M, shape: arrow }
iq1_s: { label: IQ1_S, shape: arrow }
tq1_0: { label: TQ1_0, shape: arrow }
