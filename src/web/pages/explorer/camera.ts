// Moves the view while a gesture lasts, without React, and reports where it came to rest.
import type { ECharts } from 'echarts/core';
import { themeColor } from '../../charts/style.ts';
import { type Frame, shareOf, zoomText } from './frame.ts';
import { axesOption, gridAt } from './option.ts';
import type { Box } from './tags.ts';

const REST_MS = 200;

export interface Camera {
  frame(): Frame;
  /** The plot, in the chart's pixels. */
  area(): Box;
  move(to: Frame): void;
  /** While it is held it does not come to rest, so that nothing slow happens in the middle of a drag. */
  hold(isHeld: boolean): void;
  /** The chart has been drawn afresh. */
  drawn(frame: Frame, isCrowded: boolean): void;
  /** Gives up a move that has not come to rest. */
  abandon(): void;
  stop(): void;
}

/** Paints the chart's last picture where it would lie in another view: the plot, and each axis along its own length. */
function slide(sheet: HTMLCanvasElement, picture: HTMLCanvasElement, area: Box, from: Frame, to: Frame): void {
  const ratio = picture.width / picture.clientWidth;
  const pen = sheet.getContext('2d') as CanvasRenderingContext2D;
  const [left, right] = [shareOf(to.x, from.x.min), shareOf(to.x, from.x.max)];
  const [bottom, top] = [shareOf(to.y, from.y.min), shareOf(to.y, from.y.max)];
  const across = ({ x, width }: Box): Partial<Box> => ({
    x: area.x + left * area.width + (x - area.x) * (right - left),
    width: width * (right - left),
  });
  const up = ({ y, height }: Box): Partial<Box> => ({
    y: area.y + (1 - top) * area.height + (y - area.y) * (top - bottom),
    height: height * (top - bottom),
  });
  const pixels = ({ x, y, width, height }: Box): [number, number, number, number] =>
    [x, y, width, height].map((value) => Math.round(value * ratio)) as [number, number, number, number];
  const parts: [Box, (box: Box) => Partial<Box>][] = [
    [{ x: area.x - 5, y: area.y + area.height + 6, width: area.width + 15, height: 18 }, across],
    [{ x: 22, y: 0, width: area.x - 27, height: area.y + area.height + 6 }, up],
    [area, (box): Partial<Box> => ({ ...across(box), ...up(box) })],
  ];
  for (const [box, moved] of parts) {
    pen.save();
    pen.beginPath();
    pen.rect(...pixels(box));
    pen.clip();
    pen.fillRect(...pixels(box));
    pen.drawImage(picture, ...pixels(box), ...pixels({ ...box, ...moved(box) }));
    pen.restore();
  }
}

/** A small chart has its axes set on each frame. A crowded one slides as a picture, as a map does, on `sheet`. */
export function cameraFor(chart: ECharts, sheet: HTMLCanvasElement, first: Frame, onRest: (at: Frame) => void): Camera {
  let [settled, painted, wanted] = [first, first, first];
  let [isCrowded, isHeld, isMoving] = [false, false, false];
  let [request, timer] = [0, 0];

  function area(): Box {
    const [width, height] = [chart.getWidth(), chart.getHeight()];
    const { left, right, top, bottom } = gridAt(width);
    return { x: left, y: top, width: width - left - right, height: height - top - bottom };
  }
  function paint(): void {
    request = 0;
    const picture = chart.getDom().querySelector('canvas');
    if (!isCrowded || !picture) {
      painted = wanted;
      chart.setOption(axesOption(wanted));
      return;
    }
    if (sheet.hidden) {
      Object.assign(sheet, { width: picture.width, height: picture.height, hidden: false });
      (sheet.getContext('2d') as CanvasRenderingContext2D).fillStyle = themeColor('panel');
    }
    slide(sheet, picture, area(), painted, wanted);
  }
  function abandon(): void {
    cancelAnimationFrame(request);
    if (painted !== settled) chart.setOption(axesOption(settled));
    [painted, wanted, isMoving, request, sheet.hidden] = [settled, settled, false, 0, true];
  }
  function rest(): void {
    if (!isMoving) return;
    isMoving = false;
    if (zoomText(wanted) === zoomText(settled)) abandon();
    else onRest(wanted);
  }
  return {
    area,
    abandon,
    frame: (): Frame => wanted,
    move(to): void {
      if (!isMoving) chart.dispatchAction({ type: 'hideTip' });
      [wanted, isMoving] = [to, true];
      request ||= requestAnimationFrame(paint);
      clearTimeout(timer);
      if (!isHeld) timer = window.setTimeout(rest, REST_MS);
    },
    hold(held): void {
      isHeld = held;
      clearTimeout(timer);
      if (!held) rest();
    },
    drawn(frame, crowded): void {
      [settled, painted, isCrowded, sheet.hidden] = [frame, frame, crowded, true];
      if (isMoving) request ||= requestAnimationFrame(paint);
      else {
        cancelAnimationFrame(request);
        [wanted, request] = [frame, 0];
      }
    },
    stop(): void {
      cancelAnimationFrame(request);
      clearTimeout(timer);
    },
  };
}
