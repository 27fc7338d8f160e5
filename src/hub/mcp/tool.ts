// What a tool is, apart from the SDK that serves it.
import type { z } from 'zod';
import type { FitQuestion } from '../../core/fit/question.ts';
import type { FitReport } from '../../core/fit/report.ts';
import type { Store } from '../../store/schema.ts';
import type { AskedPrices } from '../../store/views/copy.ts';
import type { Views } from '../../store/views/views.ts';

export interface Workplace {
  store: Store;
  views: Views;
  prices: AskedPrices;
  /** How long a query may run. */
  seconds: number;
  /** Said to the assistant before all else. */
  caveats: string[];
  /** As `pitwall fit` answers. `query` is the question as text. */
  askFit(question: FitQuestion, query: Record<string, string | string[]>): Promise<FitReport>;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** Strict, since a misspelt filter that was passed over would give a wrong answer. */
  input?: Input;
  /** It may read a file or the network. */
  isOpenWorld?: boolean;
  /** Text is sent as it is, and anything else as JSON. */
  answer(asked: z.output<Input>, workplace: Workplace, signal: AbortSignal): Promise<unknown>;
}

/** Only so that `answer` takes its type from `input`. */
export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition as Tool;
