import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findPart } from './parts.ts';

export const chromiumPath = findPart('chromium');

// Without these Chromium calls home, and spends seconds looking for a GPU.
const ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/**
 * A fresh browser profile at `url`, closed when the test ends. The test fails on a request to any other
 * origin, and on a script or console error that `allowed` does not match.
 */
export async function openPage(url: string, allowed?: RegExp) {
  browser ??= chromium.launch({ executablePath: chromiumPath, args: ARGS });
  const page = await (await browser).newPage({ viewport: DESKTOP, baseURL: new URL(url).origin });
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    // A form asks whether its model fits, and a model that cannot be read is refused.
    if (message.location().url.endsWith('speed=false')) return;
    if (message.type() === 'error' && !allowed?.test(message.text())) problems.push(message.text());
  });
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) problems.push(`Asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await page.context().close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Waits for an element's text, with every kind of space as one plain space, to match. */
export function textOf(locator: Locator) {
  return expect.poll(async () => (await locator.innerText()).replace(/\s+/g, ' '), { timeout: 30_000 });
}

async function violations(page: Page) {
  if (await page.evaluate('typeof axe === "undefined"')) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** The page as it stands passes axe when dark on a phone and light on a desktop, and fits both. */
export async function expectUsable(page: Page) {
  for (const [colorScheme, size] of [
    ['dark', PHONE],
    ['light', DESKTOP],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    expect(await violations(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(size.width);
  }
}
