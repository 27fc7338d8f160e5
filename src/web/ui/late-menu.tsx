// A menu whose library is fetched when it is first opened: that weighs a tenth of a first chart's page.
import { type ReactNode, Suspense, startTransition, useState } from 'react';
import { Button } from './button.tsx';
import { later } from './later.ts';

const Menu = later(async () => (await import('./menu.tsx')).Menu);

export const LateMenuItem = later(async () => (await import('./menu.tsx')).MenuItem);

export function LateMenu({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  const [isWanted, setWanted] = useState(false);
  const standIn = (
    <Button aria-haspopup="menu" aria-expanded={false} onClick={(): void => startTransition(() => setWanted(true))}>
      {label}
    </Button>
  );
  return (
    <Suspense fallback={standIn}>
      {isWanted ? (
        <Menu defaultOpen trigger={<Button>{label}</Button>}>
          {children}
        </Menu>
      ) : (
        standIn
      )}
    </Suspense>
  );
}
