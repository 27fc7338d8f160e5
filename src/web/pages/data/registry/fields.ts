// The editor's fields. A test holds them to the schemas, which the page must not load.
import type { Kind } from '../../../../core/registry/entries.ts';

/** A `list` has an item on each line, and `variants` has `key: figure` on each. */
export type Control = 'text' | 'number' | 'tokens' | 'list' | 'variants' | 'flag' | 'shape';

export interface EntryField {
  /** Dotted. No part of it is a user's word, so none holds a dot. */
  path: string;
  label: string;
  control: Control;
  hint?: string;
  /** It takes a whole row. */
  isWide?: boolean;
}

export interface Section {
  title: string;
  fields: EntryField[];
}

const of =
  (control: Control) =>
  (path: string, label: string, hint?: string): EntryField => ({ path, label, control, hint });
const [text, number, tokens, list, variants, flag] = [
  of('text'),
  of('number'),
  of('tokens'),
  of('list'),
  of('variants'),
  of('flag'),
];

const under = (parent: string, fields: EntryField[]): EntryField[] =>
  fields.map((field) => ({ ...field, path: `${parent}.${field.path}` }));

const LABEL = text('label', 'Label', 'As charts show it.');
const ALIASES = list('aliases', 'Aliases');
const SOURCES = { ...list('sources', 'Sources of these figures'), isWide: true };

const ARCHITECTURE = under('architecture', [
  number('parameters_b', 'Parameters, billions'),
  number('active_parameters_b', 'Active, billions'),
  number('layers', 'Layers'),
  number('width', 'Width'),
  number('vocabulary', 'Vocabulary'),
  number('context', 'Context, tokens'),
  text('attention', 'Kind of attention'),
  number('heads', 'Heads'),
  number('kv_heads', 'KV heads'),
  number('head_dim', 'Head size'),
  number('latent_width', 'Latent width'),
  number('window', 'Window, tokens'),
  number('window_layers', 'Windowed layers'),
  number('linear_layers', 'Linear layers'),
  number('feed_forward', 'Dense feed-forward width'),
  number('dense_layers', 'Dense layers'),
  number('experts', 'Routed experts'),
  number('active_experts', 'Active experts'),
  number('shared_experts', 'Shared experts'),
  number('expert_feed_forward', 'Expert feed-forward width'),
]);

const SPECS = under('specs', [
  number('memory_gb', 'Memory, GB'),
  text('memory_type', 'Memory type'),
  number('bandwidth_gb_s', 'Bandwidth, GB/s'),
  number('fp4_tflops', 'FP4, dense TFLOPS'),
  number('fp8_tflops', 'FP8, dense TFLOPS'),
  number('bf16_tflops', 'BF16, dense TFLOPS'),
]);

const VARIANTS = under('specs', [
  number('memory_mib', 'Memory by its driver, MiB'),
  list('memory_options_gb', 'Sizes sold, GB'),
  variants('bandwidth_by_cores', 'GB/s by GPU cores', 'Such as 40: 546.'),
  variants('bandwidth_by_memory_gb', 'GB/s by GB of memory', 'Such as 80: 2039.'),
]);

const TOPOLOGY = under('topology', [
  text('scale_up', 'Scale-up link'),
  number('scale_up_gb_s', 'Scale-up, GB/s one way'),
  number('scale_up_gpus', 'GPUs that it joins'),
  number('scale_up_switches', 'Switches', '0 in a mesh.'),
  text('scale_out', 'Scale-out network'),
  number('scale_out_gbit_s', 'Scale-out, Gbit/s a GPU'),
  text('nic', 'Network card'),
  number('rails', 'Rails'),
]);

/** The first section is always open. A GPU's prices are edited by the set. */
export const SECTIONS: Record<Kind, Section[]> = {
  model: [
    {
      title: 'Names',
      fields: [
        LABEL,
        text('display_name', 'Display name', "As InferenceX's API takes it."),
        text('category', 'Category', 'Its group in the model picker. Any name will do.'),
        list('prefixes', 'Artifact prefixes'),
        ALIASES,
        { ...list('paths', 'Hugging Face and mount paths'), isWide: true },
      ],
    },
    { title: 'Architecture', fields: [...ARCHITECTURE, SOURCES] },
  ],
  gpu: [
    {
      title: 'Names',
      fields: [
        LABEL,
        text('vendor', 'Vendor', 'A new one gets a hue of its own.'),
        text('architecture', 'Architecture'),
        number('tdp_w', 'TDP, W'),
        number('sort', 'Place in lists', 'Lowest first.'),
        ALIASES,
        list('runner_suffixes', 'Runner suffixes', 'The nv of h200-nv.'),
        flag('desktop', 'Usually the only card in its machine'),
        flag('specs.unified', 'Shares its memory with the CPU'),
      ],
    },
    { title: 'Specs', fields: SPECS },
    { title: 'Topology', fields: TOPOLOGY },
    { title: 'Variants and sources', fields: [...VARIANTS, SOURCES] },
  ],
  precision: [
    {
      title: 'Names',
      fields: [
        LABEL,
        of('shape')('shape', 'Shape'),
        number('bits', 'Bits for each weight'),
        ALIASES,
        flag('model_suffix', "May follow a model's prefix, as in dsr1-fp8"),
      ],
    },
  ],
  sequence: [
    {
      title: 'Names',
      fields: [
        tokens('isl', 'Input tokens', '4k is 4,096.'),
        tokens('osl', 'Output tokens'),
        LABEL,
        text('short_label', 'Short label'),
        ALIASES,
      ],
    },
  ],
  framework: [{ title: 'Names', fields: [LABEL, ALIASES] }],
};

export const fieldsOf = (kind: Kind): EntryField[] => SECTIONS[kind].flatMap(({ fields }) => fields);

export const NOUNS: Record<Kind, string> = {
  model: 'model',
  gpu: 'GPU',
  precision: 'precision',
  sequence: 'sequence',
  framework: 'framework',
};
