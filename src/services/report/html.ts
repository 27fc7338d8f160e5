// Markup in which whatever is not markup already is text, so that no label has to be remembered.
import { maskText } from '../../core/secrets.ts';
import { visible } from '../../core/text.ts';

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  if (typeof content === 'number') return String(content);
  // Errors and labels may quote a command line with its key.
  return visible(maskText(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template's values may stand in text or within a quoted attribute. Its own indentation is dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, at) => part.replace(/\n\s*/g, '\n') + sourceOf(values[at])).join(''));
}

/** Only a web address becomes a link, and without the password, query or fragment that may be its key. */
export function link(address: string | null, words: string): Content {
  const url = address !== null && URL.canParse(address) ? new URL(address) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  return html`<a href="${url.origin + url.pathname}" rel="noreferrer">${words}</a>`;
}
