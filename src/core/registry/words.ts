// Names as they are typed.

/** A valid key that resembles a name. */
export function keyLike(name: string): string {
  const words = name
    .toLowerCase()
    .replace(/^.*[\\/](?=.)/, '')
    .replace(/[^a-z\d._+]+/g, '-');
  return words.replace(/^[^a-z\d]+|-+$/g, '').slice(0, 64) || 'new';
}
