/** The layout of types that give each row a band: upright while all the names fit, and else on their side. */
import { extent } from "d3-array";
import {
  BASELINE,
  besidePlot,
  categoryAxis,
  closeScale,
  depthOf,
  type Frame,
  frame,
  linear,
  marginOf,
  marked,
  markTexts,
  namesDown,
  overhang,
  placeLabels,
  positions,
  valueAxis,
  valueScale,
} from "./axes";
import { type ChartData, nameOf, type Size, type Spot } from "./panel";
import { widest } from "./text";

const MAX_SIDEWAYS = 100;

/** Finds and outlines the band under the pointer. */
export function picking(grid: Frame, count: number, sideways: boolean, about: (row: number) => Spot) {
  const band = (sideways ? grid.height : grid.width) / count;
  return {
    count,
    find: (x: number, y: number) => Math.floor((sideways ? y - grid.top : x - grid.left) / band),
    spot(row: number): Spot {
      const [x, y] = sideways ? [0, grid.top + row * band] : [grid.left + row * band, grid.top];
      const size = sideways ? { width: "100%", height: band } : { width: Math.max(band, 2), height: grid.height };
      const anchor = sideways ? { x: grid.left + grid.width / 2, y: y + band } : { x: x + band / 2, y };
      return { row, ...anchor, highlight: <rect x={x} y={y} {...size} />, ...about(row) };
    },
  };
}

interface Wish {
  /** All values that the scale must hold. */
  reach: (number | null)[];
  unit?: string;
  /** Bars side by side in each band. */
  lanes?: number;
  /** What would stand at the bars' ends. On their side, bars that carry their values need no axis. */
  labels?: string[];
  zero?: boolean;
  /** The room for a second axis. A chart with one stays upright. */
  right?: number;
  /** On its side, even where all the names would fit. */
  sideways?: boolean;
}

export function bands(data: ChartData, size: Size, wish: Wish) {
  const { axis } = data;
  const { unit = data.series[0].unit, lanes = 1, labels = [], zero = true } = wish;
  const [count, reach] = [axis.values.length, [...wish.reach, ...marked(data)]];
  const scale = valueScale(reach, unit, size.height - 45, zero);
  // Over upright bars, a reference line's label would meet theirs, so it stands beside the plot.
  const beside = labels.length ? widest(markTexts(data, unit).flatMap(besidePlot), 12, 600) : 0;
  const right = wish.right || (beside && beside + 6);
  const names = placeLabels(axis, size.width - marginOf(scale) - right);
  // Dates and numbers read from left to right, and can spare some of their labels.
  const isInOrder = () =>
    positions(axis).kind !== "place" || axis.values.every((_, row) => IN_ORDER.test(nameOf(axis, row)));
  if (!wish.sideways && (names.isWhole || count > MAX_SIDEWAYS || wish.right !== undefined || isInOrder())) {
    const grid = frame(
      size,
      18,
      right || (names.isWhole ? 0 : overhang(names) - 8),
      depthOf(names.texts),
      marginOf(scale),
    );
    const xAxis = categoryAxis(count, names, zero ? { axisLine: BASELINE, z: 3 } : {});
    const option = { grid, xAxis, yAxis: [valueAxis(scale)] };
    const middle = linear([-0.5, count - 0.5], grid.left, grid.width);
    const place = linear(scale.domain, grid.top + grid.height, -grid.height);
    return { option, scale, height: size.height, sideways: false, band: grid.width / count, middle, place };
  }
  const down = namesDown(axis, size.width);
  const band = Math.max(down.least, lanes * 14 + 8, Math.min(lanes * 18 + 22, (size.height - 24) / count));
  const [top, bottom] = [data.marks?.length ? 20 : 0, labels.length ? 0 : 25];
  const height = Math.ceil(band * count + top + bottom);
  const along = labels.length
    ? { domain: extent([0, ...reach] as number[]) as number[], ticks: [], texts: [] }
    : wish.sideways
      ? closeScale(reach, unit, size.width - down.left)
      : valueScale(reach, unit, (size.width - down.left) / 2.2, zero);
  const grid = frame(
    { ...size, height },
    top,
    labels.length ? widest(labels, 12, 600) + 8 : overhang(along),
    bottom,
    down.left,
  );
  const xAxis = valueAxis(along, { show: !labels.length });
  const option = { grid, xAxis, yAxis: [{ ...down.option, z: 3, axisLine: zero ? BASELINE : { show: false } }] };
  const middle = linear([-0.5, count - 0.5], grid.top, grid.height);
  const place = linear(along.domain, grid.left, grid.width);
  return { option, scale, height, sideways: true, band, across: along.domain, middle, place };
}

const IN_ORDER = /^(\d{4}.{0,4}|Q\d.{0,5}|\d\d?\D{0,2}|\d\d:\d\d|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$/;
