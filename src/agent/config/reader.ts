import type { z } from 'zod';
import { toNumber, toSeconds } from '../../core/numbers.ts';
import { TRUTHS } from '../../services/plan/options.ts';
import { nearest, type Problem } from '../../services/plan/problems.ts';
import { type Fields, type Keys, plainKey, Reader } from '../../services/plan/reader.ts';
import { keyName, type Pair, type Written } from '../../services/plan/yaml.ts';

const LONGEST_S = 86_400;

/**
 * Takes values out of an agent's file. A wrong value is refused, but a key that it does not know is only remarked on,
 * since the file may have been written for another program. Each pair's key is its whole path, as in `vllm.port`.
 */
export class ConfigReader extends Reader {
  readonly remarks: Problem[] = [];
  /** Keys without effect, by the reason. */
  readonly #unused = new Map<string, Pair[]>();

  remark({ line }: { line: number }, message: string): undefined {
    this.remarks.push({ line, message });
  }

  unused(why: string, ...pairs: (Pair | undefined)[]): void {
    for (const pair of pairs) if (pair) this.#unused.set(why, [...(this.#unused.get(why) ?? []), pair]);
  }

  /** Every remark, with one for each reason that keys have no effect. */
  allRemarks(): Problem[] {
    const unused = [...this.#unused].map(([why, pairs]) => ({
      line: Math.min(...pairs.map(({ line }) => line)),
      message: `${pairs.map(({ key }) => key).join(', ')} ${pairs.length > 1 ? 'have' : 'has'} no effect${why}.`,
    }));
    return [...this.remarks, ...unused];
  }

  /** The keys of a mapping. One with no value counts as absent. */
  section<K extends string>(parent: { key: string; value: Written } | undefined, keys: Keys<K>): Fields<K> {
    const fields: Fields<K> = {};
    if (!parent || parent.value.kind === 'nothing') return fields;
    if (parent.value.kind !== 'map') {
      const advice = 'must hold `key: value` lines, with a space after each colon';
      return this.refuse(parent.value, `${parent.key || 'The file'} ${advice}.`) ?? fields;
    }
    const names = Object.keys(keys) as K[];
    const spellings = new Map(names.flatMap((name) => [name, ...keys[name]].map((one) => [one, name] as const)));
    for (const { key, line, value } of parent.value.pairs) {
      const plain = plainKey(key).replaceAll('-', '_');
      const name = spellings.get(plain);
      const pair = { key: [parent.key, keyName(key).slice(1, -1)].filter(Boolean).join('.'), line, value };
      if (name === undefined) {
        // As in a Compose file, `x-` keys are a place to define anchors.
        if (plain.startsWith('x_')) continue;
        const meant = nearest(plain, [...spellings.keys()]);
        this.remark(
          pair,
          `${pair.key} is not a known key, and has no effect.${meant ? ` Did you mean ${meant}?` : ''}`,
        );
      } else if (fields[name]) this.refuse(pair, `${pair.key} sets what line ${fields[name].line} sets. Give it once.`);
      else if (value.kind !== 'nothing') fields[name] = pair;
    }
    return fields;
  }

  /** `convert` gives undefined for what it cannot take. The value is not repeated, since it may be a secret. */
  value<T>(pair: Pair | undefined, must: string, convert: (text: string) => T | undefined): T | undefined {
    const text = pair && this.text(pair);
    if (!pair || text === undefined) return undefined;
    return convert(text.trim()) ?? this.refuse(pair, `${pair.key} must be ${must}.`);
  }

  /** For a value that the hub checks too. */
  checked<T>(pair: Pair | undefined, schema: z.ZodType<T>, convert: (text: string) => unknown = String): T | undefined {
    const text = pair && this.text(pair);
    if (!pair || text === undefined) return undefined;
    const parsed = schema.safeParse(convert(text));
    return parsed.success ? parsed.data : this.refuse(pair, `${pair.key} ${parsed.error.issues[0]?.message}.`);
  }

  truth(pair: Pair | undefined): boolean | undefined {
    return this.value(pair, 'true or false', truthOf);
  }

  port(pair: Pair | undefined, least = 1): number | undefined {
    return this.value(pair, `a whole number from ${least} to 65535`, (text) => {
      const port = toNumber(text);
      return Number.isInteger(port) && port >= least && port < 65_536 ? port : undefined;
    });
  }

  milliseconds(pair: Pair | undefined): number | undefined {
    return this.value(pair, 'a time of up to a day, such as 90 or 10m', (text) => {
      const seconds = toSeconds(text);
      return seconds >= 0 && seconds <= LONGEST_S ? seconds * 1000 : undefined;
    });
  }
}

export function truthOf(text: string): boolean | undefined {
  return Object.hasOwn(TRUTHS, text.toLowerCase()) ? TRUTHS[text.toLowerCase()] : undefined;
}
