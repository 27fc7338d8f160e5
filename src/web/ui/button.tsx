import type { ComponentProps, ReactNode } from 'react';

const BASE =
  'inline-flex h-8 shrink-0 cursor-pointer items-center justify-center gap-1.5 whitespace-nowrap rounded-md ' +
  'text-[13px] font-medium disabled:cursor-not-allowed disabled:opacity-50 [&>svg]:size-4';

const LOOKS = {
  primary: 'bg-accent px-3 text-on-accent hover:brightness-110',
  plain: 'border border-edge bg-panel px-3 text-ink hover:bg-inset',
  danger: 'border border-bad bg-panel px-3 text-bad hover:bg-inset',
  icon: 'w-8 text-muted hover:bg-inset hover:text-ink',
};

type Look = keyof typeof LOOKS;

/** For links and library triggers that should look like a `Button`. */
export function buttonStyle(look: Look = 'plain'): string {
  return `${BASE} ${LOOKS[look]}`;
}

export function Button({ look, ...props }: ComponentProps<'button'> & { look?: Look }): ReactNode {
  return <button type="button" className={buttonStyle(look)} {...props} />;
}
