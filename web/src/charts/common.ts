/** The types that any rows of labels and numbers can be drawn as. A table carries only these. */
import type { ChartType, Painter } from "./panel";
import { bars } from "./types/bars";
import { lines } from "./types/lines";
import { pie } from "./types/pie";
import { scatter } from "./types/scatter";

export type Painters = Partial<Record<ChartType, Painter>>;

export const USUAL = { bar: bars, line: lines, pie };
export const COMMON = { bar: bars, stacked: bars, percent: bars, line: lines, area: lines, pie, scatter };
