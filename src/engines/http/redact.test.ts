import { expect, it } from 'vitest';
import { redact } from './redact.ts';

it.each([
  ['Bad key sk-0123456789abcdef.', 'sk-0123456789abcdef', 'Bad key [key].'],
  ['Bad key sk-0123456…', 'sk-0123456789abcdef', 'Bad key [key]…'],
  ['max_tokens exceeds x', 'x', 'max_tokens exceeds [key]'],
  ['Bad key a+b(', 'a+b(', 'Bad key [key]'],
])('redacts %s', (text, key, expected) => {
  expect(redact(text, key)).toBe(expected);
});
