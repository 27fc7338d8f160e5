import type { Theme } from '../../core/colors.ts';
import { cellOf, useCell } from '../data/cell.ts';

export type { Theme };

const KEY = 'pitwall-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

// Read once, and then kept by its events. In Chromium, a read between a change and its event swallows the event.
let system: Theme = systemIsDark.matches ? 'dark' : 'light';

function storedChoice(): Theme | null {
  try {
    const stored = localStorage.getItem(KEY);
    return stored === 'light' || stored === 'dark' ? stored : null;
  } catch {
    return null;
  }
}

let choice = storedChoice();

const current = cellOf(choice ?? system);

function apply(): void {
  document.documentElement.dataset.theme = choice ?? system;
  current.set(choice ?? system);
}

apply();
systemIsDark.addEventListener('change', ({ matches }) => {
  system = matches ? 'dark' : 'light';
  apply();
});

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  choice = theme === system ? null : theme;
  apply();
  try {
    if (choice) localStorage.setItem(KEY, choice);
    else localStorage.removeItem(KEY);
  } catch {
    // Where storage is blocked, the choice lasts until the page closes.
  }
}

export function useTheme(): Theme {
  return useCell(current);
}
