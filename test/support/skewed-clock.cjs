// For NODE_OPTIONS: a wall clock that is years wrong, and is set back another hour every 20 ms.
const [Real, HOUR_MS] = [Date, 3_600_000];
const now = () => Real.now() - HOUR_MS * (30_000 + Math.floor(performance.now() / 20));

globalThis.Date = new Proxy(Real, {
  construct: (_, given, target) => Reflect.construct(Real, given.length > 0 ? given : [now()], target),
  get: (_, name) => (name === 'now' ? now : Real[name]),
});
