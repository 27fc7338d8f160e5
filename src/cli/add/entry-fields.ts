// The flag and the question for each field of an entry.
import { type Kind, TIERS } from '../../core/registry/entries.ts';
import type { Path } from '../../core/registry/fields.ts';

export interface Field {
  path: Path;
  /** Null for the tiers, which share `--price`. */
  flag: string | null;
  /** Reads as a flag's help and as a question. */
  about: string;
}

const field = (path: string, flag: string, about: string): Field => ({ path: path.split('.'), flag, about });

const LABEL = field('label', '--label <text>', 'label in charts');
const ALIAS = field('aliases', '--alias <name>', 'another name for it');

const FIELDS: Record<Kind, Field[]> = {
  model: [
    field('display_name', '--display-name <name>', 'display name, such as GLM-5'),
    LABEL,
    field('paths', '--path <path>', 'Hugging Face or mount path'),
    field('prefixes', '--prefix <prefix>', 'another name that opens its artifacts'),
    ALIAS,
    field('category', '--category <category>', 'category'),
  ],
  gpu: [
    LABEL,
    ALIAS,
    field('runner_suffixes', '--runner-suffix <suffix>', "what may follow its key in a runner's name"),
    field('vendor', '--vendor <name>', 'vendor'),
    field('architecture', '--architecture <name>', 'architecture'),
    field('sort', '--sort <n>', 'place in lists, lowest first'),
    field('tdp_w', '--tdp <watts>', 'TDP in watts'),
    field('specs.memory_gb', '--memory <gb>', 'memory in GB'),
    field('specs.memory_type', '--memory-type <type>', 'memory type, such as HBM3e'),
    field('specs.bandwidth_gb_s', '--bandwidth <gb/s>', 'memory bandwidth in GB/s'),
    field('specs.unified', '--unified', 'it shares its memory with the CPU'),
    field('specs.fp4_tflops', '--fp4-tflops <n>', 'dense FP4 TFLOPS'),
    field('specs.fp8_tflops', '--fp8-tflops <n>', 'dense FP8 TFLOPS'),
    field('specs.bf16_tflops', '--bf16-tflops <n>', 'dense BF16 TFLOPS'),
    field('topology.scale_up', '--scale-up <name>', 'link between GPUs, such as NVLink 5'),
    field('topology.scale_up_switches', '--scale-up-switches <n>', 'switches on that link; 0 in a mesh'),
    field('topology.scale_up_gb_s', '--scale-up-bandwidth <gb/s>', "that link's GB/s for each GPU, one way"),
    field('topology.scale_up_gpus', '--scale-up-gpus <n>', 'GPUs that it joins'),
    field('topology.nic', '--nic <name>', 'network card'),
    field('topology.scale_out', '--scale-out <name>', 'network between nodes, such as RoCE'),
    field('topology.scale_out_gbit_s', '--scale-out-bandwidth <gbit/s>', "that network's Gbit/s for each GPU"),
    field('topology.rails', '--rails <n>', 'rails in that network'),
    field('sources', '--source <text>', 'where its figures come from'),
  ],
  precision: [
    LABEL,
    ALIAS,
    field('shape', '--shape <shape>', 'marker in charts'),
    field('model_suffix', '--model-suffix', "it may follow a model's prefix, as in dsr1-fp8"),
  ],
  sequence: [
    field('isl', '--isl <tokens>', 'input tokens'),
    field('osl', '--osl <tokens>', 'output tokens'),
    LABEL,
    field('short_label', '--short-label <text>', 'label where room is short'),
    ALIAS,
  ],
  framework: [LABEL, ALIAS],
};

/** A GPU's power and prices are those in the set `prices`. */
export function fieldsOf(kind: Kind, prices: string): Field[] {
  if (kind !== 'gpu') return FIELDS[kind];
  const inSet = (name: string, flag: string | null, about: string): Field => ({
    path: ['prices', prices, name],
    flag,
    about,
  });
  return [
    ...FIELDS.gpu,
    inSet('kw', '--kw <kw>', 'all-in kW for each GPU, with its share of the server and cooling'),
    ...TIERS.map((tier) => inSet(tier, null, `${tier} price in US dollars a GPU-hour`)),
  ];
}
