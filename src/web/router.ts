import { createRouter } from '@tanstack/react-router';
import { queryString } from './data/http.ts';
import { calculatorRoute } from './pages/calculator/route.ts';
import { computeRoute } from './pages/compute/route.ts';
import { dataRoute } from './pages/data/route.ts';
import { evalsRoute } from './pages/evals/route.ts';
import { explorerRoute } from './pages/explorer/route.ts';
import { fitRoute } from './pages/fit/route.ts';
import { gpusRoute } from './pages/gpus/route.ts';
import { historyRoute } from './pages/history/route.ts';
import { homeRoute } from './pages/home/route.ts';
import { imageRoute } from './pages/image/route.ts';
import { fleetRoute } from './pages/machine/fleet/route.ts';
import { machineRoute } from './pages/machine/route.ts';
import { modelsRoute } from './pages/models/route.ts';
import { powerRoute } from './pages/power/route.ts';
import { raceRoute } from './pages/race/route.ts';
import { reliabilityRoute } from './pages/reliability/route.ts';
import { settingsRoute } from './pages/settings/route.ts';
import { sweepRoute } from './pages/sweep/route.ts';
import { trendsRoute } from './pages/trends/route.ts';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { rootRoute } from './shell/root.tsx';

/** Every page. Those with `staticData.tab` appear in the header, and those with `view` under Charts, in this order. */
const pages = [
  homeRoute,
  raceRoute,
  sweepRoute,
  imageRoute,
  computeRoute,
  explorerRoute,
  calculatorRoute,
  trendsRoute,
  evalsRoute,
  reliabilityRoute,
  gpusRoute,
  powerRoute,
  dataRoute,
  historyRoute,
  fitRoute,
  fleetRoute,
  modelsRoute,
  machineRoute,
  settingsRoute,
] as const;

export const router = createRouter({
  routeTree: rootRoute.addChildren(pages),
  defaultNotFoundComponent: NotFound,
  defaultErrorComponent: Crashed,
  // Plain strings: the default reads values as JSON, which would turn an id such as 12e4 into a number.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch: queryString,
});

/** Long enough for a first chart to have been drawn. */
const CHARTS_FIRST_MS = 5000;

// The other pages follow the first. Opening one that is missing while the hub is down would reload the whole page,
// and leave the browser's own error where this one waits for the hub. The charts' pages follow only one of their own:
// they are large, and beside a race would take the processor from the engine.
const unsubscribe = router.subscribe('onRendered', () => {
  unsubscribe();
  const isChart = router.state.matches.some(({ staticData }) => staticData.view);
  const others = pages.filter(({ options }) => isChart || !options.staticData?.view);
  const load = (): unknown => others.map((page) => router.loadRouteChunk(page));
  if (isChart) window.setTimeout(load, CHARTS_FIRST_MS);
  else load();
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
  interface StaticDataRouteOption {
    tab?: string;
    view?: string;
  }
}
