import { execFileSync } from 'node:child_process';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addressVia, listeningCommand, openingCommand, type Paste, pasteFor } from './paste.ts';

const awkward = fc
  .array(fc.oneof(fc.constantFrom(...'\'"`$\\!%; \n’&|*~é😀'), fc.string({ maxLength: 3 })), { maxLength: 8 })
  .map((parts) => parts.join(''));

const aPaste = (change: Partial<Paste>): Paste => ({
  hub: 'https://hub.test:7489',
  pin: 'a'.repeat(64),
  sha256: 'b'.repeat(64),
  token: 'pw_agent_00',
  builtin: true,
  ...change,
});

it('gives Node any token as it was, through a real shell', () => {
  fc.assert(
    fc.property(awkward, (token) => {
      const { sh } = pasteFor(aPaste({ token }));
      const script = execFileSync('/bin/sh', { input: `node() { cat; return 1; }; ${sh}; true`, encoding: 'utf8' });
      const given = script.slice(0, script.indexOf(',sha=b=>'));
      expect(runInNewContext(`${given};p.token`)).toBe(token);
    }),
    { numRuns: 40 },
  );
});

it('is one line of ASCII whose script has no apostrophe, so that no shell or code page changes it', () => {
  fc.assert(
    fc.property(awkward, awkward, (token, host) => {
      for (const command of Object.values(pasteFor(aPaste({ token, hub: `https://${host}` })))) {
        expect(command).toMatch(/^[ -~]+$/);
        expect(command.split("'")[1]).toMatch(/^const p=.*\.on\("error",stop\)$/);
      }
    }),
  );
});

it.each([
  ['http://box.test:9001', '--port 9001 --host 0.0.0.0'],
  ['http://[2001:db8::1]:9002', '--port 9002 --host ::'],
  ['http://127.0.0.1:9003', '--port 9003'],
  ['https://box.test', '--port 9001'],
])('has an agent that is dialled at %s listen there', (address, flags) => {
  expect(listeningCommand(address, 'T')).toBe(`pitwall agent ${flags} --token T`);
});

it.each([
  ['studio.test', 'https://studio.test:7489'],
  ['studio.test:443/', 'https://studio.test'],
  ['2001:db8::1', 'https://[2001:db8::1]:7489'],
  ['[2001:db8::1]:8000', 'https://[2001:db8::1]:8000'],
  ['https://front.test', 'https://front.test'],
])('can go by way of %s, which the hub does not know', (written, url) => {
  expect(addressVia(written, 'https://hub.test:7489')).toBe(url);
});

it('goes without TLS only to loopback, as through a tunnel', () => {
  expect(addressVia('localhost:8000', 'http://127.0.0.1:7489')).toBe('http://localhost:8000');
  expect(() => addressVia('studio.test', 'http://127.0.0.1:7489')).toThrow('--host 0.0.0.0');
  expect(() => addressVia('http://studio.test', 'https://hub.test:7489')).toThrow('with https://');
  expect(() => addressVia('8000', 'https://hub.test:7489')).toThrow("not a hub's address");
});

it('opens a hub on the port that it has', () => {
  expect(openingCommand('http://127.0.0.1:7489')).toBe('pitwall up --host 0.0.0.0');
  expect(openingCommand('http://127.0.0.1:8000')).toBe('pitwall up --host 0.0.0.0 --port 8000');
});
