import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from 'react';

interface Props {
  /** For its export. */
  ref: RefObject<SVGSVGElement | null>;
  label: string;
  height: number;
  children(width: number): ReactNode;
}

/** A drawing that is laid out for the width that it has, so that its text is as large on a phone. */
export function Canvas({ ref, label, height, children }: Props): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(560);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setWidth(Math.max(320, Math.round(entry?.contentRect.width ?? 0))),
    );
    observer.observe(holder.current as Element);
    return (): void => observer.disconnect();
  }, []);
  return (
    <div ref={holder}>
      <svg
        ref={ref}
        role="img"
        aria-label={label}
        viewBox={`0 0 ${width} ${height}`}
        className="w-full"
        fontSize={12}
        textAnchor="middle"
      >
        {children(width)}
      </svg>
    </div>
  );
}
