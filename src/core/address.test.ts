import { expect, it } from 'vitest';
import { baseAddress, isLoopback } from './address.ts';

it.each([
  ['http://localhost:8000/v1/', 'http://localhost:8000'],
  [' LOCALHOST:11434 ', 'http://localhost:11434'],
  ['https://box.invalid/openai/v1/chat/completions', 'https://box.invalid/openai'],
  ['[::1]:8080/', 'http://[::1]:8080'],
])('reads %s', (written, address) => {
  expect(baseAddress(written)).toBe(address);
});

it.each(['', '8000', 'ftp://box.invalid', 'http://', 'a b'])('refuses "%s"', (written) => {
  expect(() => baseAddress(written)).toThrow(/Write it like/);
});

it.each(['http://me:hunter2@box.invalid', 'box.invalid?key=hunter2'])('refuses %s without repeating it', (written) => {
  expect(() => baseAddress(written)).toThrow(/^(?!.*hunter2).*password or a query/);
});

it('is not fooled by a name that only starts like loopback', () => {
  expect(['localhost', '127.0.0.1', '[::1]'].every(isLoopback)).toBe(true);
  expect(['localhost.box.invalid', '127.0.0.1.box.invalid', ''].some(isLoopback)).toBe(false);
});
