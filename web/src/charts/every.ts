/** Every type of chart. */
import { COMMON } from "./common";
import type { ChartType, Painter } from "./panel";
import { box } from "./types/box";
import { dots } from "./types/dots";
import { funnel } from "./types/funnel";
import { gantt } from "./types/gantt";
import { heatmap } from "./types/heatmap";
import { histogram } from "./types/histogram";
import { radar } from "./types/radar";
import { regions } from "./types/regions";
import { sankey } from "./types/sankey";
import { bubble } from "./types/scatter";
import { treemap } from "./types/treemap";
import { waterfall } from "./types/waterfall";

export const EVERY: Record<ChartType, Painter> = {
  ...COMMON,
  box,
  bubble,
  dots,
  funnel,
  gantt,
  heatmap,
  histogram,
  radar,
  regions,
  sankey,
  timeline: gantt,
  treemap,
  waterfall,
};
