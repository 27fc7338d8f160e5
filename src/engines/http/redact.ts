/** Shorter than this, a run of a key's characters could be any text. */
const TELLING = 8;

/** Engines echo a refused key in their errors, and those are printed and stored. */
export function redact(text: string, key: string | null): string {
  if (!key) return text;
  // A short key is usually a placeholder, and may be part of ordinary words.
  if (key.length < TELLING) {
    return text.replace(new RegExp(`(?<![\\w-])${key.replace(/\W/g, '\\$&')}(?![\\w-])`, 'g'), '[key]');
  }
  // Its starts too, since the message may have been cut in the middle of it.
  let clean = text;
  for (let length = key.length; length >= TELLING; length--) clean = clean.replaceAll(key.slice(0, length), '[key]');
  return clean;
}
