import { Link } from '@tanstack/react-router';
import { MemoryStick } from 'lucide-react';
import type { ReactNode } from 'react';
import { visible } from '../../../core/text.ts';
import type { FitQuestion } from '../../data/fit.ts';
import { buttonStyle } from '../../ui/button.tsx';
import { Empty } from '../../ui/states.tsx';
import type { Holdings } from './holdings.ts';
import { about } from './question.ts';

const EXAMPLES: [label: string, question: FitQuestion][] = [
  ['llama3.3:70b on a GB10', { model: 'llama3.3:70b', context: 8192, hardware: 'gb10' }],
  ['Qwen/Qwen3-8B in 24 GiB', { model: 'Qwen/Qwen3-8B', context: 8192, memory: '24GiB' }],
  ['A 12 GB model in 24 GiB', { size: '12GB', memory: '24GiB' }],
];

export function Examples({ holdings: { models, isFleet } }: { holdings: Holdings }): ReactNode {
  const own = models[0]?.subject;
  const examples: typeof EXAMPLES = own
    ? [[`${visible(own.model)} ${isFleet ? 'on the fleet' : 'here'}`, about(own)], ...EXAMPLES]
    : EXAMPLES;
  const actions = examples.map(([label, question]) => (
    <Link key={label} to="/fit" search={question} className={`${buttonStyle()} max-w-72`}>
      <span className="truncate">{label}</span>
    </Link>
  ));
  return (
    <Empty icon={MemoryStick} title="Name a model, or try one of these" actions={actions}>
      Pitwall reads only a model's header, from Ollama's registry or Hugging Face when it is not on this machine. No
      weights are downloaded.
    </Empty>
  );
}
