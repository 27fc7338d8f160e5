// Times the Explorer from inside a real browser, by its own clock.
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { findProgram } from '../support.ts';

// Without these Chromium calls home, and spends seconds looking for a GPU.
const ARGS = ['--disable-gpu', '--no-first-run', '--disable-background-networking', '--disable-component-update'];

export function launchBrowser(): Promise<Browser> {
  const executablePath = findProgram('chromium', process.env.CHROMIUM_BIN) ?? findProgram('google-chrome');
  if (!executablePath) throw new Error('This benchmark needs Chromium. Install it, or name it in CHROMIUM_BIN.');
  return chromium.launch({ executablePath, args: ARGS });
}

/**
 * Notes the end of each frame in which the chart was painted with points. It is text, since the TypeScript runner
 * rewrites functions in ways that a page cannot follow.
 */
const WATCH = `
  window.painted = [];
  for (const type of ['pointerup', 'input']) addEventListener(type, (event) => (window.asked ??= event.timeStamp), true);
  const afterFrame = () => requestAnimationFrame(() => setTimeout(() => painted.push(performance.now())));
  // A crowded chart is dragged as a picture of itself, which is copied a few times in a frame.
  window.slid = new Set();
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...given) {
    slid.add(document.timeline.currentTime);
    drawImage.apply(this, given);
  };
  new MutationObserver(() => {
    const chart = document.querySelector('[role=img]:has(canvas)')?.chart;
    if (!chart || chart === window.chart) return;
    window.chart = chart;
    const setOption = chart.setOption.bind(chart);
    chart.setOption = (...given) => (setOption(...given), afterFrame());
    afterFrame();
  }).observe(document, { childList: true, subtree: true });
`;

const SETTLE_MS = 1000;

/** Signed in, with nothing in its cache. */
export async function freshPage(browser: Browser, link: URL): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, baseURL: link.origin });
  await context.request.get(link.href);
  await context.addInitScript(WATCH);
  const page = await context.newPage();
  // A new profile starts several processes, which is no part of a navigation.
  await page.waitForTimeout(SETTLE_MS);
  return page;
}

export const pointsDrawn = (page: Page): Promise<number> =>
  page.evaluate(
    `new Set(chart.getOption().series.flatMap(({ data }) => data ?? []).map((one) => one.name).filter(Boolean)).size`,
  );

/** Seldom, so that asking takes little from what is timed. The page's policy forbids Playwright's own way to wait. */
async function untilPainted(page: Page): Promise<void> {
  for (let tries = 0; !(await page.evaluate('window.painted?.length > 0')); tries++) {
    if (tries === 100) throw new Error('The chart was not drawn.');
    await page.waitForTimeout(300);
  }
}

export interface Load {
  /** From the start of navigation to the first chart. */
  ms: number;
  /** Bytes on the wire, headers included, until a second after that. */
  page: number;
  data: number;
}

export async function open(page: Page, path: string): Promise<Load> {
  await page.goto(path, { waitUntil: 'commit' });
  await untilPainted(page);
  if ((await pointsDrawn(page)) === 0) throw new Error(`${path} drew no point.`);
  await page.waitForTimeout(1000);
  const bytes = (test: string): string =>
    `performance.getEntries().filter(({ name }) => ${test}).reduce((sum, one) => sum + (one.transferSize ?? 0), 0)`;
  return page.evaluate(
    `({ ms: painted[0], page: ${bytes("!name.includes('/api/')")}, data: ${bytes("name.includes('/api/')")} })`,
  );
}

/** From the input event to the end of the last frame that it caused the chart to paint. */
export async function timeChange(page: Page, act: () => Promise<unknown>): Promise<number> {
  await page.evaluate('painted.length = 0, window.asked = null');
  await act();
  await page.waitForTimeout(SETTLE_MS);
  await untilPainted(page);
  return page.evaluate('painted.at(-1) - asked');
}

const DRAG_MS = 3000;

/** Drags to and fro with a move in every frame. Gives the times between frames that moved the chart, and its redrawing. */
export async function timePan(page: Page, chart: Locator): Promise<{ gaps: number[]; release: number }> {
  await chart.scrollIntoViewIfNeeded();
  const box = await chart.boundingBox();
  if (!box) throw new Error('The chart is not on the page.');
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 3];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.evaluate('slid.clear()');
  const start = performance.now();
  // Chromium answers each move once a frame has taken it.
  for (let step = 0; performance.now() - start < DRAG_MS; step++) {
    await page.mouse.move(x - 60 + 50 * Math.cos(step / 6), y + 30 * Math.sin(step / 6));
  }
  const frames = await page.evaluate<number[]>('[...slid]');
  const release = await timeChange(page, () => page.mouse.up());
  return { gaps: frames.slice(1).map((at, before) => at - (frames[before] as number)), release };
}
