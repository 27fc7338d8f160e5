import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './temp.ts';

/** The command of an engine that is a process of its own. It notes each start beside the agent's file. */
export const fakeEngine = (...args: string[]) => [
  process.execPath,
  join(import.meta.dirname, 'fake-engine-process.js'),
  ...['--port', '{port}', '--model', 'fake', ...args],
];

/** An agent's file in a folder of its own. JSON is YAML too. */
export function agentFile(content: string | Buffer | object) {
  const file = join(tempFolder(), 'agent.yaml');
  writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return file;
}

export function startsBeside(file: string) {
  const events = join(file, '../events.jsonl');
  return existsSync(events) ? (readFileSync(events, 'utf8').match(/"start"/g)?.length ?? 0) : 0;
}
