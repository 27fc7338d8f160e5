// Engines' versions and images, in the order of their releases.

export interface Release {
  /** Such as `0.5.8.post1`. */
  label: string;
  /** Compared part by part. */
  rank: number[];
}

/** What an image's tag says of its platform, whose numbers are not the engine's. */
const PLATFORM = /(?<![a-z])(?:rocm|cuda|cu|ubuntu|py|python|(?:py)?torch(?:_release)?|mi|gfx|sm)[_-]?\d+(?:\.\d+)*/g;

const NUMBER = /(?<![\d.])(\d+(?:\.\d+){1,3})(?:[-._]?(dev|alpha|a|beta|b|rc)[-.]?(\d+))?(?:[-._](post|pre)(\d+))?/;
const STAGES = ['dev', 'alpha', 'beta', 'rc'];

/** Longer than any tag that a registry takes. */
const LONGEST = 300;

/** An image's tag, without its registry, repository or digest. Any other version as it is. */
export const tagOf = (version: string): string =>
  version
    .slice(0, LONGEST)
    .replace(/@sha256:.*/, '')
    .replace(/^.*\//, '')
    .replace(/^[^:\s]*:/, '') || version.slice(0, LONGEST);

/** Null for one with no number, such as a nightly's commit. */
export function releaseOf(version: string): Release | null {
  const tag = tagOf(version).toLowerCase();
  const build = /^b(\d+)(?![\da-z.])/.exec(tag);
  // llama.cpp counted builds before it numbered releases.
  if (build) return { label: build[0], rank: [-1, Number(build[1])] };
  const [label, numbers, stage, staged, after, count] = NUMBER.exec(tag.replace(PLATFORM, '')) ?? [];
  if (!label || !numbers) return null;
  const parts = numbers.split('.').map(Number);
  const early = stage ? STAGES.findIndex((one) => one.startsWith(stage)) : STAGES.length;
  const late = [{ pre: -1, post: 1 }[after as string] ?? 0, Number(count ?? 0)];
  return { label, rank: [...[0, 1, 2, 3].map((at) => parts[at] ?? 0), early, Number(staged ?? 0), ...late] };
}

export function byRelease(a: Release, b: Release): number {
  const at = a.rank.findIndex((part, index) => part !== b.rank[index]);
  return at < 0 ? 0 : (a.rank[at] as number) - (b.rank[at] ?? 0);
}

export interface Sighting {
  series: string;
  framework: string | null;
  version: string;
}

interface Slot {
  framework: string | null;
  label: string;
  release: Release | null;
  /** Among the images of one release that a series has used, from 1. */
  build: number;
}

const LABEL_LENGTH = 22;

function shortened(version: string): string {
  const tag =
    tagOf(version)
      .replace(PLATFORM, '')
      .replace(/^[-_]+/, '') || version;
  return tag.length > LABEL_LENGTH ? `${tag.slice(0, LABEL_LENGTH - 1)}…` : tag;
}

/** One with no number goes after the highest release that had been seen by then. */
function ordered(slots: Slot[]): Slot[] {
  let highest: Slot | undefined;
  const byNumber = (a?: Slot, b?: Slot): number =>
    a?.release && b?.release
      ? byRelease(a.release, b.release) || a.build - b.build
      : Number(Boolean(a)) - Number(Boolean(b));
  const placed = slots.map((slot) => {
    if (slot.release && byNumber(slot, highest) > 0) highest = slot;
    return { slot, anchor: slot.release ? slot : highest };
  });
  return placed.sort((a, b) => byNumber(a.anchor, b.anchor)).map(({ slot }) => slot);
}

/**
 * An axis for sightings that are given oldest first, with each one's place on it. Each engine has a stretch of its
 * own, and its images for different GPUs share the place of their release.
 */
export function axisOf(sightings: readonly Sighting[]): {
  slots: Pick<Slot, 'framework' | 'label'>[];
  places: number[];
} {
  const known = new Map<string, Slot>();
  const images = new Map<string, string[]>();
  const own = sightings.map(({ series, framework, version }) => {
    const release = releaseOf(version);
    const name = release ? release.rank.join() : version;
    const used = images.get(`${series} ${name}`) ?? [];
    images.set(`${series} ${name}`, used.includes(version) ? used : [...used, version]);
    const build = (used.includes(version) ? used.indexOf(version) : used.length) + 1;
    const label = (release?.label ?? shortened(version)) + (build > 1 ? ` (${build})` : '');
    const key = JSON.stringify([framework, name, build]);
    const slot = known.get(key) ?? { framework, label, release, build };
    known.set(key, slot);
    return slot;
  });
  const frameworks = [...new Set(own.map(({ framework }) => framework))].sort();
  const slots = frameworks.flatMap((one) => ordered([...known.values()].filter(({ framework }) => framework === one)));
  const places = new Map(slots.map((slot, at) => [slot, at]));
  return {
    slots: slots.map(({ framework, label }) => ({ framework, label })),
    places: own.map((slot) => places.get(slot) as number),
  };
}
