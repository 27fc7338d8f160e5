// A model's architecture as the boxes of a diagram. What the registry does not say is not drawn.
import { formatCount, plural } from '../../../core/format.ts';
import type { Entry } from '../../../core/registry/entries.ts';

export type Architecture = NonNullable<Entry<'model'>['architecture']>;

export interface Box {
  title: string;
  details: string[];
}

/** Layers that are alike in their feed-forward part. Each has one of `attention`. */
export interface Block {
  layers: number;
  attention: Box[];
  feedForward: Box;
  experts?: { count: number; active: number };
}

type Maybe = string | false | 0 | undefined;

const box = (title: string, ...details: Maybe[]): Box => ({
  title,
  details: details.filter((one) => typeof one === 'string'),
});

function attentionName({ attention, latent_width, heads, kv_heads }: Architecture): string {
  if (attention ?? latent_width) return attention ?? 'Latent attention';
  if (!heads || !kv_heads) return 'Attention';
  return `${kv_heads === heads ? 'Multi-head' : kv_heads === 1 ? 'Multi-query' : 'Grouped-query'} attention`;
}

function attentionOf(facts: Architecture): Box[] {
  const { layers = 0, heads, kv_heads, head_dim, latent_width, window, window_layers = 0, linear_layers = 0 } = facts;
  const full = layers - window_layers - linear_layers;
  const share = (count: number): Maybe => count < layers && `in ${count} of ${layers} layers`;
  const sizes =
    [heads && plural(heads, 'head'), kv_heads && `${kv_heads} KV`, head_dim && `${head_dim} wide`]
      .filter(Boolean)
      .join(', ') || undefined;
  return [
    linear_layers > 0 && box('Linear attention', 'a state, and no cache', share(linear_layers)),
    window_layers > 0 &&
      box('Sliding-window attention', window && `the last ${plural(window, 'token')}`, share(window_layers)),
    full > 0 && box(attentionName(facts), sizes, latent_width && `caches ${latent_width} values a token`, share(full)),
  ].filter((one) => one !== false);
}

export function blocksOf(facts: Architecture): Block[] {
  const { layers, feed_forward, experts, active_experts, shared_experts, expert_feed_forward } = facts;
  if (!layers) return [];
  const attention = attentionOf(facts);
  const dense = experts ? Math.min(layers, facts.dense_layers ?? 0) : layers;
  const routed = box(
    'Mixture of experts',
    experts &&
      (active_experts ? `${active_experts} of ${formatCount(experts)} for each token` : plural(experts, 'expert')),
    [
      shared_experts && `${shared_experts} more shared`,
      expert_feed_forward && `each ${formatCount(expert_feed_forward)} wide`,
    ]
      .filter(Boolean)
      .join(', ') || undefined,
  );
  const grid = experts && active_experts ? { count: experts, active: active_experts } : undefined;
  return [
    { layers: dense, attention, feedForward: box('Feed-forward', feed_forward && `${formatCount(feed_forward)} wide`) },
    { layers: layers - dense, attention, feedForward: routed, experts: grid },
  ].filter((block) => block.layers > 0);
}

export function endsOf({ vocabulary, width }: Architecture): [Box, Box] {
  const [tokens, wide] = [vocabulary && plural(vocabulary, 'token'), width && `${formatCount(width)} wide`];
  return [box('Embedding', [tokens, wide].filter(Boolean).join(', ') || undefined), box('Output head', tokens)];
}

const billions = (count: number): string => (count >= 1000 ? `${count / 1000}T` : `${count}B`);

/** `671B parameters, 37B active, 61 layers`. */
export function summaryOf({ parameters_b, active_parameters_b, layers, context }: Architecture): string {
  return [
    parameters_b && `${billions(parameters_b)} parameters`,
    active_parameters_b && `${billions(active_parameters_b)} active`,
    layers && plural(layers, 'layer'),
    context && `${formatCount(context)} tokens of context`,
  ]
    .filter(Boolean)
    .join(', ');
}
