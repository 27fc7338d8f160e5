import type { ECharts } from 'echarts/core';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Draw, Plot } from '../../charts/plot.tsx';
import type { ChangeView } from '../../dashboard/view.ts';
import { Button } from '../../ui/button.tsx';
import { type Camera, cameraFor } from './camera.ts';
import { type Frame, zoomed, zoomText } from './frame.ts';
import { listen, ZOOM_STEP } from './gestures.ts';

interface Props {
  draw: Draw;
  frame: Frame;
  isZoomed: boolean;
  isCrowded: boolean;
  label: string;
  /** The labels of the curves to bring forward. */
  spotlit: string[] | null;
  /** Why nothing is in view. */
  blank: ReactNode;
  change: ChangeView;
  onPick(id: string): void;
}

const HELP = 'Drag or use the arrow keys to pan. Zoom with Ctrl and the wheel, Shift and a drag, or + and -. 0 resets.';

/** The plot, with its zooming and panning. */
export function Chart({ draw, frame, isZoomed, isCrowded, label, spotlit, blank, change, onPick }: Props): ReactNode {
  const [chart, setChart] = useState<ECharts>();
  const [stage, band] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const sheet = useRef<HTMLCanvasElement>(null);
  const camera = useRef<Camera>(null);
  function reset(): void {
    camera.current?.abandon();
    if (isZoomed) change({ zoom: undefined });
  }

  const attach = useEffectEvent((ready: ECharts) => {
    const created = cameraFor(ready, sheet.current as HTMLCanvasElement, frame, onRest);
    created.drawn(frame, isCrowded);
    camera.current = created;
    const stop = listen(stage.current as HTMLElement, band.current as HTMLElement, created, onReset);
    return (): void => {
      stop();
      created.stop();
    };
  });
  // Zooming in is one step of the browser's history, however the view then moves.
  const onRest = useEffectEvent((at: Frame) => change({ zoom: zoomText(at) }, { replace: isZoomed }));
  const onReset = useEffectEvent(reset);
  useEffect(() => chart && attach(chart), [chart]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the plot has drawn whenever `draw` is another function.
  useEffect(() => camera.current?.drawn(frame, isCrowded), [draw, frame, isCrowded]);

  useEffect(() => {
    if (!chart || !spotlit?.length) return;
    chart.dispatchAction({ type: 'highlight', seriesName: spotlit });
    return (): void => void (chart.isDisposed() || chart.dispatchAction({ type: 'downplay', seriesName: spotlit }));
  }, [chart, spotlit]);

  return (
    <div className="relative h-[24rem] sm:h-[clamp(26rem,100vh-22rem,44rem)]">
      <div
        ref={stage}
        role="application"
        aria-label={`Chart. ${HELP}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it pans and zooms by keyboard.
        tabIndex={0}
        className="relative size-full touch-pan-y select-none -outline-offset-2"
      >
        <Plot draw={draw} label={label} onPick={onPick} onReady={setChart} />
        <canvas ref={sheet} hidden className="pointer-events-none absolute inset-0 size-full" />
        <div ref={band} hidden className="pointer-events-none absolute border border-accent bg-accent/10" />
      </div>
      {blank && (
        <p className="pointer-events-none absolute inset-x-16 top-1/3 mx-auto w-fit rounded-lg border bg-panel px-4 py-3 text-center text-muted">
          {blank}
        </p>
      )}
    </div>
  );
}

export function ZoomButtons({ frame, isZoomed, change }: Pick<Props, 'frame' | 'isZoomed' | 'change'>): ReactNode {
  const zoomBy = (factor: number) => (): void =>
    change({ zoom: zoomText(zoomed(frame, factor)) }, { replace: isZoomed });
  return (
    <div className="flex" title={HELP}>
      <Button look="icon" aria-label="Zoom in" onClick={zoomBy(ZOOM_STEP)}>
        <ZoomIn />
      </Button>
      <Button look="icon" aria-label="Zoom out" onClick={zoomBy(1 / ZOOM_STEP)}>
        <ZoomOut />
      </Button>
      <Button
        look="icon"
        aria-label="Reset zoom"
        disabled={!isZoomed}
        onClick={(): void => change({ zoom: undefined })}
      >
        <Maximize />
      </Button>
    </div>
  );
}
