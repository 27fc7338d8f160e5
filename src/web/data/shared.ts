/** Keeps `start` going for as long as anyone wants it. Each call of the result returns the way to let go. */
export function shared(start: () => () => void): () => () => void {
  let users = 0;
  let stop: (() => void) | undefined;
  return () => {
    if (users++ === 0) stop = start();
    return () => {
      if (--users === 0) stop?.();
    };
  };
}
