import { createReadStream } from 'node:fs';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { IMAGE_LIMITS } from '../../core/image/defaults.ts';
import { type Graph, unwrapped, whyNotWorkflow } from '../../core/image/workflow.ts';
import { decoded, NotText } from '../../machine/decode.ts';

/** The limit is on the graph, which a file may indent. And the editor's format, which must be told apart, is larger. */
const MOST_CHARACTERS = 16 * IMAGE_LIMITS.workflowBytes;

const REASONS: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** A workflow in ComfyUI's API format, however its file was saved. */
export async function readWorkflow(path: string): Promise<Graph> {
  const refuse = (problem: string): PitwallError => new PitwallError('usage', `The workflow ${path} ${problem}.`);
  const notJson = refuse('is not JSON. In ComfyUI, open it and save it with Export (API)');
  let text = '';
  try {
    for await (const piece of decoded(createReadStream(path))) {
      text += piece;
      if (text.length > MOST_CHARACTERS) break;
    }
  } catch (error) {
    if (error instanceof NotText) throw notJson;
    throw refuse(`cannot be read: ${REASONS[systemCode(error) ?? ''] ?? messageOf(error)}. Check the path`);
  }
  if (text.length > MOST_CHARACTERS) throw refuse(`must be at most ${IMAGE_LIMITS.workflowBytes / 1024} KiB`);
  let value: unknown;
  try {
    value = unwrapped(JSON.parse(text));
  } catch {
    // The parser's own message quotes the file, which may hold a key.
    throw notJson;
  }
  const problem = whyNotWorkflow(value);
  if (problem !== null) throw refuse(problem);
  return value as Graph;
}
