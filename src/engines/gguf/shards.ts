const SHARD = /-\d{5}-of-(\d{5})(\.gguf)$/i;

/** Every part of the split GGUF that `path` is a part of, in order, or else `path` alone. */
export function shardsOf(path: string): [string, ...string[]] {
  const total = Number(SHARD.exec(path)?.[1] ?? 0);
  if (total === 0) return [path];
  const shard = (number: number): string => path.replace(SHARD, `-${String(number).padStart(5, '0')}-of-$1$2`);
  return [shard(1), ...Array.from({ length: total - 1 }, (_, index) => shard(index + 2))];
}

/** The path without its part number and extension. */
export function stemOf(path: string): string {
  return path.replace(SHARD, '$2').replace(/\.gguf$/i, '');
}
