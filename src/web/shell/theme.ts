import { useSyncExternalStore } from 'react';
import type { Theme } from '../../core/colors.ts';

export type { Theme };

const KEY = 'pitwall-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const watchers = new Set<() => void>();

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

const currentTheme = (): Theme => choice ?? system;

function apply(): void {
  document.documentElement.dataset.theme = currentTheme();
  for (const watcher of watchers) watcher();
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

function subscribe(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, currentTheme);
}
