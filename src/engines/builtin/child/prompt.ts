import type { LlamaModel } from 'node-llama-cpp';
import { messageOf, PitwallError } from '../../../core/errors.ts';
import type { Api } from '../../engine.ts';
import type { Prompt } from '../protocol.ts';
import { compileTemplate, type Renderer } from './internals.ts';
import { THINK } from './reply.ts';

export type Tokenize = (text: string, as: Api | 'text') => Prompt;

/** Renders one user message, and the start of the reply. */
function templateOf(model: LlamaModel): (content: string) => string {
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  let renderer: Renderer | undefined;
  return (content) => {
    // A base model has none, and takes the prompt as it is.
    if (!source) return content;
    try {
      renderer ??= compileTemplate(model.llama, source);
      return renderer.render({
        messages: [{ role: 'user', content }],
        add_generation_prompt: true,
        bos_token: model.tokens.bosString ?? '',
        eos_token: model.tokens.eosString ?? '',
      });
    } catch (error) {
      const cause = messageOf(error).replace(/\s+/g, ' ').slice(0, 300);
      throw new PitwallError(
        'bad_model',
        `This model's chat template failed (${cause}). Sweep it with --api completions, or run it on another engine with --url.`,
      );
    }
  };
}

export function tokenizerOf(model: LlamaModel): Tokenize {
  const template = templateOf(model);
  const { bos, shouldPrependBosToken } = model.tokens;
  return (text, as) => {
    if (as === 'text') return { tokens: model.tokenize(text), reasoning: 'none' };
    const prompt = as === 'chat' ? template(text) : text;
    const tokens = model.tokenize(prompt, true);
    // Many templates write it themselves.
    if (shouldPrependBosToken && bos !== null && tokens[0] !== bos) tokens.unshift(bos);
    if (as === 'completions') return { tokens, reasoning: 'none' };
    return { tokens, reasoning: prompt.trimEnd().endsWith(THINK.open) ? 'open' : 'possible' };
  };
}
