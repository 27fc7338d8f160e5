import { type RefObject, useEffect, useRef } from 'react';

/** For a form: after each refusal, opens the folds that hide a fault and puts the focus on the first. */
export function useFocusOnFault(error: unknown): RefObject<HTMLFormElement | null> {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const faults = error ? [...(form.current?.querySelectorAll<HTMLElement>('[aria-invalid=true]') ?? [])] : [];
    for (const fault of faults) fault.closest('details')?.setAttribute('open', '');
    faults[0]?.focus();
  }, [error]);
  return form;
}
