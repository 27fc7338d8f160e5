import fc from 'fast-check';
import { expect, it } from 'vitest';
import { acceptsGzip, type KeptReply } from './kept-reply.ts';
import { Replies } from './replies.ts';
import { Turns } from './turns.ts';

const reply = (etag: string, bytes = 0, status = 200): KeptReply => ({
  ...{ status, headers: [], etag, blocks: [Buffer.alloc(bytes)], isGzipped: false, bytes },
});

it('drops the least recently used past its bytes, and never holds one that is too large', async () => {
  const replies = new Replies(25_000);
  const computed: string[] = [];
  for (const key of ['a', 'b', 'a', 'c', 'a', 'b', 'huge', 'huge', 'a']) {
    await replies.answer('1', key, async () => reply(String(computed.push(key)), key === 'huge' ? 30_000 : 10_000));
  }
  expect(computed).toEqual(['a', 'b', 'c', 'b', 'huge', 'huge']);
  expect(replies.clear()).toBe(2);
});

it('keeps neither a refusal nor a failure', async () => {
  const replies = new Replies(1e6);
  await replies.answer('1', 'a', async () => reply('refused', 0, 400));
  await expect(replies.answer('1', 'a', () => Promise.reject(new Error('Broken.')))).rejects.toThrow('Broken.');
  expect((await replies.answer('1', 'a', async () => reply('good'))).etag).toBe('good');
});

it('never answers with what was begun before the last write, in whatever order computations end', async () => {
  const steps = fc.array(fc.constantFrom('write', 'purge', 'turn', 'a', 'b'), { maxLength: 30 });
  const property = fc.asyncProperty(fc.scheduler(), steps, async (scheduler, steps) => {
    const replies = new Replies(1e6);
    let revision = 0;
    const answers: Promise<void>[] = [];
    for (const step of steps) {
      if (step === 'write') revision++;
      else if (step === 'purge') replies.clear();
      else if (step === 'turn') await (scheduler.count() > 0 && scheduler.waitNext(1));
      else {
        const wanted = `${step} ${revision}`;
        const answer = replies.answer(String(revision), step, () => scheduler.schedule(Promise.resolve(reply(wanted))));
        answers.push(answer.then(({ etag }) => expect(etag).toBe(wanted)));
      }
    }
    await scheduler.waitFor(Promise.all(answers));
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

it('works on three replies at once and two for one caller, and lets a late caller in before the backlog', async () => {
  const [turns, started, working] = [new Turns(), [] as string[], [] as string[]];
  const callers = [...'aaaaaabbbbbbc'];
  const work = async (caller: string) => {
    started.push(caller);
    working.push(caller);
    expect(working.length).toBeLessThan(4);
    expect(working.filter((one) => one === caller).length).toBeLessThan(3);
    await new Promise(setImmediate);
    working.splice(working.indexOf(caller), 1);
    if (caller === 'b') throw new Error('Broken.');
  };
  const ends = await Promise.allSettled(callers.map((caller) => turns.take(caller, () => work(caller))));
  expect(ends.map((end) => end.status === 'rejected' && end.reason.message)).toEqual(
    callers.map((caller) => caller === 'b' && 'Broken.'),
  );
  expect(started.slice(0, 6).join('')).toBe('aababc');
});

it.each([
  ['gzip, deflate, br', true],
  ['br;q=1.0, GZIP; q=0.5', true],
  ['*', true],
  ['gzip;q=0, *', false],
  ['identity', false],
  [null, false],
])('takes Accept-Encoding %j for gzip: %s', (header, isAccepted) => {
  expect(acceptsGzip(header)).toBe(isAccepted);
});
