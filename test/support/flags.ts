/** A result that is missing fails here, and does not pass for one with no flags. */
export function codesOf(result: { flags: { code: string }[] } | undefined): string[] {
  if (!result) throw new Error('There is no result to take flags from.');
  return result.flags.map(({ code }) => code);
}
