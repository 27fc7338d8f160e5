// A view's state, which lives in its address.
import { useNavigate, useSearch } from '@tanstack/react-router';
import { useCallback } from 'react';

/** Any of it may be stale or mangled, so each reader falls back to the nearest valid value. */
export type View = Record<string, string | undefined>;

export type ChangeView = (patch: View, options?: { replace?: boolean }) => void;

export function plainSearch(search: Record<string, unknown>): View {
  const entries = Object.entries(search).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

const CARRIED = ['model', 'seq', 'prec', 'mine', 'overlay', 'prices', 'tier', 'price', 'power', 'target'];

/** What goes along from one page of charts to the next. */
export function carried(view: object): View {
  return Object.fromEntries(Object.entries(view).filter(([name]) => CARRIED.includes(name)));
}

/** A change is a step in the browser's history, unless it is one of many, as in dragging. Undefined removes a name. */
export function useView(): [View, ChangeView] {
  const view = useSearch({ strict: false }) as View;
  const navigate = useNavigate();
  const change = useCallback<ChangeView>(
    (patch, { replace = false } = {}) =>
      void navigate({ to: '.', search: (before: View) => ({ ...before, ...patch }), replace, resetScroll: false }),
    [navigate],
  );
  return [view, change];
}

export const listOf = (text: string | undefined): string[] => text?.split(',').filter(Boolean) ?? [];

export const listed = (items: readonly (string | number)[]): string | undefined => items.join(',') || undefined;

export function oneOf<T extends string>(text: string | undefined, options: readonly T[]): T | undefined {
  return options.find((option) => option === text?.toLowerCase());
}

export function positive(text: string | undefined): number | undefined {
  const value = Number(text);
  return Number.isFinite(value) && value > 0 ? value : undefined;
}

export function dayOf(text: string | undefined): string | undefined {
  const time = Date.parse(`${text}T00:00:00Z`);
  return !Number.isNaN(time) && new Date(time).toISOString().slice(0, 10) === text ? text : undefined;
}
