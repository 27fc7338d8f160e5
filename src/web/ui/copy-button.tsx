import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

interface Props {
  text: string;
  look?: 'primary';
  /** A page that is served without TLS has no clipboard. */
  onRefused(): void;
  children: string;
}

/** It says Copied until there is another text to copy. */
export function CopyButton({ text, look, onRefused, children }: Props): ReactNode {
  const [copied, setCopied] = useState<string>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      onRefused();
    }
  }
  return (
    <Button look={look} aria-live="polite" onClick={copy}>
      {copied === text ? <Check /> : <Copy />}
      {copied === text ? 'Copied' : children}
    </Button>
  );
}
