import { Check, Copy } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { visible } from '../../core/text.ts';

const CONFIRM_MS = 1500;

interface CopyProps {
  text: string;
  /** What a screen reader calls the text. */
  name: string;
  /** Where the text is shown. */
  source: RefObject<HTMLElement | null>;
  className?: string;
}

export function CopyButton({ text, name, source, className = '' }: CopyProps): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? window.setTimeout(setCopied, CONFIRM_MS, false) : undefined;
    return (): void => window.clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Where the clipboard is refused, the user's own copy key still works.
      if (source.current) getSelection()?.selectAllChildren(source.current);
    }
  }

  return (
    <button
      type="button"
      aria-label={`${copied ? 'Copied' : 'Copy'} ${name}`}
      title="Copy"
      className={`inline-grid size-6 shrink-0 cursor-pointer place-items-center rounded align-middle text-muted outline-offset-0 hover:text-ink ${className}`}
      onClick={copy}
    >
      {copied ? <Check className="size-3.5 text-good" /> : <Copy className="size-3.5" />}
    </button>
  );
}

/** Code with a button that copies it as it is shown. `block` sets it on a line of its own. */
export function Command({ text, block = false }: { text: string; block?: boolean }): ReactNode {
  const shown = visible(text);
  const code = useRef<HTMLElement>(null);
  return (
    <span className={block ? 'flex items-start gap-2 rounded-md bg-inset py-1.5 pr-1.5 pl-3' : undefined}>
      <code
        ref={code}
        className={`wrap-anywhere whitespace-pre-wrap box-decoration-clone ${block ? 'min-w-0 flex-1 px-0 leading-5' : ''}`}
      >
        {/* A word at a time, since a browser would end a line after the dashes of a flag. */}
        {[...shown.matchAll(/(\S+)|\s+/g)].map(({ 0: piece, 1: word, index }) => (
          <span key={index} className={word && 'inline-block'}>
            {piece}
          </span>
        ))}
      </code>
      <CopyButton text={shown} name={shown} source={code} className={block ? '' : '-my-1'} />
    </span>
  );
}

/** Code in backticks, a flag, or the words up to the next place where one of those could start. */
const PIECES = /`([^`]+)`|(?<![\w-])(--?[a-z][\w-]*)|.[^`-]*/gs;

/** A message from the hub, with what it has in backticks as code to copy. */
export function Prose({ text }: { text: string }): ReactNode {
  return [...text.matchAll(PIECES)].map(({ 0: words, 1: code, 2: flag, index }) => {
    if (code) return <Command key={index} text={code} />;
    return (
      <span key={index} className={flag && 'whitespace-nowrap'}>
        {visible(words)}
      </span>
    );
  });
}
