// Dragging, pinching, the wheel and the keys. A plain wheel and an upright swipe are left to scroll the page.
import type { Camera } from './camera.ts';
import { between, type Frame, panned, zoomed } from './frame.ts';

export const ZOOM_STEP = 1.5;
const PAN_STEP = 0.1;
/** In pixels: less is a click. */
const SLACK = 5;

const KEYS = new Map<string, (frame: Frame) => Frame>([
  ['ArrowLeft', (frame): Frame => panned(frame, -PAN_STEP, 0)],
  ['ArrowRight', (frame): Frame => panned(frame, PAN_STEP, 0)],
  ['ArrowUp', (frame): Frame => panned(frame, 0, PAN_STEP)],
  ['ArrowDown', (frame): Frame => panned(frame, 0, -PAN_STEP)],
  ['+', (frame): Frame => zoomed(frame, ZOOM_STEP)],
  ['=', (frame): Frame => zoomed(frame, ZOOM_STEP)],
  ['-', (frame): Frame => zoomed(frame, 1 / ZOOM_STEP)],
]);

interface Spot {
  clientX: number;
  clientY: number;
}

const apart = (a: Spot, b: Spot): number => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** `band` shows the box that a drag with Shift zooms to. Gives what ends the listening. */
export function listen(element: HTMLElement, band: HTMLElement, camera: Camera, reset: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const pointers = new Map<number, Spot>();
  let [start, mode]: [Spot, 'idle' | 'pan' | 'box'] = [{ clientX: 0, clientY: 0 }, 'idle'];

  function sharesOf({ clientX, clientY }: Spot): [number, number] {
    const [{ left, top }, area] = [element.getBoundingClientRect(), camera.area()];
    return [(clientX - left - area.x) / area.width, 1 - (clientY - top - area.y) / area.height];
  }
  function onDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, event);
    start = event;
  }
  function onMove(event: PointerEvent): void {
    const before = pointers.get(event.pointerId);
    if (!before || (mode === 'idle' && apart(start, event) < SLACK)) return;
    if (mode === 'idle') {
      mode = event.shiftKey ? 'box' : 'pan';
      camera.hold(true);
    }
    // This also keeps the pointer from the chart, which would look for a tooltip at every step.
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) camera.move(zoomed(camera.frame(), apart(event, other) / apart(before, other), ...sharesOf(other)));
    else if (mode === 'box') drawBand(event);
    else {
      const [[x0, y0], [x1, y1]] = [sharesOf(before), sharesOf(event)];
      camera.move(panned(camera.frame(), x0 - x1, event.pointerType === 'touch' ? 0 : y0 - y1));
    }
  }
  function drawBand({ clientX, clientY }: Spot): void {
    const { left, top } = element.getBoundingClientRect();
    band.hidden = false;
    Object.assign(band.style, {
      left: `${Math.min(start.clientX, clientX) - left}px`,
      top: `${Math.min(start.clientY, clientY) - top}px`,
      width: `${Math.abs(start.clientX - clientX)}px`,
      height: `${Math.abs(start.clientY - clientY)}px`,
    });
  }
  function onUp(event: PointerEvent): void {
    if (!pointers.delete(event.pointerId) || pointers.size > 0) return;
    if (mode === 'box' && event.type === 'pointerup') {
      const [[x0, y0], [x1, y1], { x, y }] = [sharesOf(start), sharesOf(event), camera.frame()];
      camera.move({
        x: between(x, Math.min(x0, x1), Math.max(x0, x1)),
        y: between(y, Math.min(y0, y1), Math.max(y0, y1)),
      });
    }
    [mode, band.hidden] = ['idle', true];
    camera.hold(false);
  }
  /** A touchpad's pinch arrives as a wheel with Ctrl. */
  function onWheel(event: WheelEvent): void {
    // ECharts would swallow it.
    event.stopPropagation();
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.max(-30, Math.min(30, event.deltaY * (event.deltaMode === 0 ? 1 : 10)));
    camera.move(zoomed(camera.frame(), Math.exp(-turn / 100), ...sharesOf(event)));
  }
  function onKey(event: KeyboardEvent): void {
    const step = KEYS.get(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey || (!step && event.key !== '0')) return;
    event.preventDefault();
    if (step) camera.move(step(camera.frame()));
    else reset();
  }

  element.addEventListener('pointerdown', onDown, { signal });
  window.addEventListener('pointermove', onMove, { signal });
  window.addEventListener('pointerup', onUp, { signal });
  window.addEventListener('pointercancel', onUp, { signal });
  element.addEventListener('wheel', onWheel, { signal, capture: true, passive: false });
  element.addEventListener('keydown', onKey, { signal });
  element.addEventListener('dblclick', reset, { signal });
  return (): void => listening.abort();
}
