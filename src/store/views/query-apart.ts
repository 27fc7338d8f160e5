// A process for each query, which is killed once it has answered or is no longer wanted.
import { PitwallError } from '../../core/errors.ts';
import { startChild } from '../../machine/supervisor.ts';
import type { Answer, Query, Rows } from './query.ts';

export async function queryApart(query: Query, signal: AbortSignal): Promise<Rows> {
  signal.throwIfAborted();
  let answer: Answer | undefined;
  const child = startChild<Query, Answer>('store/views/query-child.js', (message) => {
    answer ??= message;
    void child.kill();
  });
  signal.addEventListener('abort', child.kill);
  child.send(query);
  const { how } = await child.exited;
  signal.removeEventListener('abort', child.kill);
  signal.throwIfAborted();
  answer ??= { error: `The query's process ended with no answer (${how}). Try a smaller query.` };
  if ('error' in answer) throw new PitwallError('usage', answer.error);
  return answer;
}
