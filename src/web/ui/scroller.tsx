import type { ComponentProps, ReactNode } from 'react';

/** A named area that scrolls by keyboard too. */
export function Scroller({
  label,
  className = '',
  ...props
}: ComponentProps<'section'> & { label: string }): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls by keyboard only what can take focus.
      tabIndex={0}
      className={`relative overflow-auto -outline-offset-2 ${className}`}
      {...props}
    />
  );
}
