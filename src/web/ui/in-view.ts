import { type RefCallback, useCallback, useState } from 'react';

/** Whether the element that gets the ref is on the screen or about to be, so that the rest can skip redrawing. */
export function useInView(): [RefCallback<Element>, boolean] {
  const [inView, setInView] = useState(true);
  const ref = useCallback((element: Element | null) => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? true), {
      rootMargin: '200px',
    });
    if (element) observer.observe(element);
    return (): void => observer.disconnect();
  }, []);
  return [ref, inView];
}
