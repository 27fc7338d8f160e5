import type { TooltipComponentOption } from 'echarts/components';
/** A colour from the style sheet, in the theme now showing. */
export function themeColor(name: 'ink' | 'muted' | 'line' | 'edge' | 'panel' | 'warn' | 'bad'): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--color-${name}`).trim();
}

export function fontFamily(): string {
  return getComputedStyle(document.body).fontFamily;
}

/** A tooltip as elements. ECharts reads a string as HTML, and names come from users and engines. */
export function tooltip(title: string, rows: [string, string][]): HTMLElement {
  const element = (tag: string, className: string, ...content: (Node | string)[]): HTMLElement => {
    const created = Object.assign(document.createElement(tag), { className });
    created.append(...content);
    return created;
  };
  const lines = rows.map(([name, value]) =>
    element(
      'div',
      'flex justify-between gap-4',
      element('span', 'text-muted', name),
      element('span', 'tabular-nums', value),
    ),
  );
  return element(
    'div',
    'max-w-64 whitespace-normal text-ink text-xs leading-5',
    element('div', 'font-medium', title),
    ...lines,
  );
}

export function commonOption(): { animation: false; textStyle: object; tooltip: TooltipComponentOption } {
  return {
    // Animation would take the processor from the engine being timed.
    animation: false,
    textStyle: { fontFamily: fontFamily() },
    tooltip: {
      confine: true,
      transitionDuration: 0,
      backgroundColor: themeColor('panel'),
      borderColor: themeColor('edge'),
    },
  };
}
