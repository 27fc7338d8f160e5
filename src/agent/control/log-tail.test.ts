import { expect, test } from 'vitest';
import { LOG_TAIL_CHARACTERS } from '../../core/fleet/control.ts';
import { LogTail } from './log-tail.ts';

const launch = { command: 'serve --api-key flag-secret', env: { MY_TOKEN: 'env-secret' }, cwd: '.', graceMs: 1 };
const tail = () => new LogTail({ launch, address: 'http://127.0.0.1:1', key: 'own-secret' });

test('no secret that the engine was given is kept', () => {
  const log = tail();
  log.add("\x1b[31mkeys\x1b[0m flag-secret env-secret own-secret {'password': 'other-secret'}\n");
  expect(log.text).toBe("keys [key] [key] [key] {'password': '[secret]'}");
});

test('a progress bar keeps only its last drawing', () => {
  const log = tail();
  for (const output of ['begin\r\n', '1%\r2%\r', '3%\r', '100%\n', 'end\n']) log.add(output);
  expect(log.text).toBe('begin\n100%\nend');
});

test('it is bounded, and starts at a line', () => {
  const log = tail();
  for (let n = 0; n < 2000; n++) log.add(`line ${n}\n`);
  expect(log.text).toMatch(/^line \d+\n.*line 1999$/s);
  log.add('x'.repeat(100_000));
  expect(log.text).toHaveLength(LOG_TAIL_CHARACTERS);
});
