/** Axes as ECharts options. We choose their ticks and measure their labels, so that none is clipped or covers another. */
import { extent, min, nice, pairs, range, ticks as roundValues, tickStep } from "d3-array";
import { GridComponent } from "echarts/components";
import { use } from "echarts/core";
import { columnDecimals, compact, exact, format } from "../runtime/format";
import { BORDER, MUTED, mix, TEXT } from "./colors";
import { momentLabels, momentsOf, momentTicks } from "./moments";
import { type Axis, type ChartData, nameOf, type Size, VALUE_LABEL } from "./panel";
import { fit, widest, wrapAll } from "./text";
import { caption, tickUnit } from "./units";

use(GridComponent);

export interface Scale {
  domain: number[];
  ticks: number[];
  texts: string[];
}

const BARE = { axisLine: { show: false }, axisTick: { show: false }, splitLine: { show: false } };
export const BASELINE = { show: true, lineStyle: { color: mix(MUTED, 0.7) } };
const linesOf = (texts: string[]) => texts.flatMap((text) => text.split("\n"));
export const depthOf = (texts: string[]) => (texts.some((text) => text.includes("\n")) ? 40 : 25);

export function tickTexts(ticks: number[], unit: string): string[] {
  const short = ticks.map((tick) => compact(tick, tickUnit(unit)));
  const isExact = ticks.every(
    (tick) => Number(tick.toPrecision(4)) === tick && (Math.abs(tick) < 100 || tick % 1 === 0),
  );
  const isLarge = ticks.some((tick) => Math.abs(tick) >= 10_000);
  return isLarge && isExact ? short : ticks.map((tick) => exact(tick, tickUnit(unit)));
}

/** A domain with round ends. Bars start at zero, and so does a line that comes near it. */
export function valueScale(values: (number | null)[], unit: string, room: number, zero: boolean): Scale {
  let [low = 0, high = 0] = extent(values as number[]);
  if (zero || low === high || (low > 0 && low < high * 0.4)) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (Math.abs(low) < high * 1e-9) low = 0; // a loan's last balance is not quite zero
  const wholeSteps = values.every((value) => Number.isInteger(value ?? 0)) ? high - low || 1 : Infinity;
  const count = Math.min(wholeSteps, Math.max(2, Math.round(room / 48)));
  const domain = nice(low, high === low ? 1 : high, count);
  const ticks = roundValues(...domain, count);
  return { domain, ticks, texts: tickTexts(ticks, unit) };
}

/** A domain that fits the values closely, with room for a mark at either end. */
export function closeScale(values: (number | null)[], unit: string, room: number): Scale {
  const [low = 0, high = 0] = extent(values as number[]);
  const pad = (high - low || Math.abs(high) || 1) * 0.1;
  const ticks = roundValues(low - pad, high + pad, Math.max(3, room / 100));
  return { domain: [low - pad, high + pad], ticks, texts: tickTexts(ticks, unit) };
}

/** A second scale with as many ticks as the first, so that they share their grid lines. */
export function alignedScale(values: (number | null)[], unit: string, { ticks: { length } }: Scale): Scale {
  const [low = 0, high = 1] = extent([0, ...values] as number[]);
  for (let reach = high - low || 1; ; reach *= 1.3) {
    const step = tickStep(0, reach, length - 1);
    const ticks = range(length).map((at) => Number(((Math.floor(low / step) + at) * step).toPrecision(12)));
    if (ticks[length - 1] >= high || reach > 4 * (high - low))
      return { domain: [ticks[0], Math.max(high, ticks[length - 1])], ticks, texts: tickTexts(ticks, unit) };
  }
}

/** Where each row lies along x: by its number, by its date, or else by its place. */
export function positions(axis: Axis): { kind: "number" | "date" | "place"; at: (number | null)[] } {
  const { values } = axis;
  const isNumbers = values.some((cell) => cell !== null) && values.every((cell) => typeof (cell ?? 0) === "number");
  if (isNumbers && axis.kind !== "identifier") return { kind: "number", at: values as (number | null)[] };
  const moments = momentsOf(values);
  return moments ? { kind: "date", at: moments.at } : { kind: "place", at: range(values.length) };
}

/** Labels for every row if they fit, else for every second, third and so on. */
export function placeLabels(axis: Axis, room: number) {
  const [{ length }, moments] = [axis.values, momentsOf(axis.values)];
  const write = (rows: number[], width: number) => {
    const dated = rows.filter((row) => moments?.at[row] != null);
    const texts = moments
      ? momentLabels(
          dated.map((row) => moments.at[row] as number),
          moments.grain,
        )
      : [];
    const names = wrapAll(
      rows.map((row) => nameOf(axis, row)),
      width,
    );
    return rows.map((row, at) => texts[dated.indexOf(row)] ?? names[at]);
  };
  const each = room / length - 6;
  const all = length <= 100 ? write(range(length), each) : ["…"];
  if (!linesOf(all).some((line) => line.includes("…")) && widest(linesOf(all)) <= each + 1)
    return { ticks: range(length), texts: all, isWhole: true };
  const needed = widest(linesOf(write(range(0, length, Math.ceil(length / 40)), 100))) + 12;
  const ticks = range(0, length, Math.ceil((needed * length) / Math.max(room, 1)));
  return { ticks, texts: write(ticks, 100), isWhole: false };
}

/** The x scale of lines and points. */
export function acrossScale(axis: Axis, room: number, isPadded: boolean): Scale & { name: string } {
  const { kind, at } = positions(axis);
  const [first = 0, last = 0] = extent(at as number[]);
  if (kind === "place") return { ...placeLabels(axis, room), domain: [-0.5, last + 0.5], name: "" };
  const pad = first === last ? 1 : isPadded ? (last - first) * 0.04 : 0;
  const [domain, moments] = [[first - pad, last + pad], momentsOf(axis.values)];
  if (moments) {
    // Of labels that touch, ECharts hides the widest, which are those with the year.
    for (let count = Math.min(new Set(at).size - 1, room / (moments.grain === "month" ? 55 : 90)); ; count *= 0.8) {
      const { ticks, texts } = momentTicks([first, last], count, moments.grain);
      const gap = min(pairs(ticks.map(linear(domain, 0, room)), (before, after) => after - before)) ?? room;
      if (count <= 1 || gap >= widest(linesOf(texts)) + 8) return { ticks, texts, domain, name: moments.zone };
    }
  }
  const isWhole = at.every((cell) => cell === null || Number.isInteger(cell));
  const ticks = roundValues(domain[0], domain[1], Math.max(2, room / 85)).filter((one) => !isWhole || one % 1 === 0);
  const texts = axis.plain ? ticks.map(String) : tickTexts(ticks, axis.unit);
  return { domain, ticks, texts, name: axis.plain ? "" : fit(caption(axis.label, axis.unit), room) };
}

export function valueAxis({ domain, ticks, texts }: Scale, more: object = {}, color = MUTED) {
  const formatter = (value: number) => texts[ticks.indexOf(value)] ?? "";
  return {
    ...BARE,
    type: "value",
    min: domain[0],
    max: domain[1],
    containShape: false,
    axisTick: { show: false, customValues: ticks },
    axisLabel: { color, customValues: ticks, formatter, lineHeight: 15, hideOverlap: true },
    splitLine: { show: true, lineStyle: { color: mix(BORDER, 0.75) } },
    nameLocation: "middle",
    nameGap: depthOf(texts) + 2,
    nameTextStyle: { color: MUTED },
    ...more,
  };
}

export function categoryAxis(count: number, { ticks, texts }: Omit<Scale, "domain">, more: object = {}, color = MUTED) {
  const named = new Map(ticks.map((tick, at) => [tick, texts[at]]));
  const axisLabel = {
    color,
    lineHeight: 14,
    interval: (row: number) => named.has(row),
    formatter: (row: string) => named.get(Number(row)),
  };
  return { ...BARE, type: "category", data: range(count).map(String), axisLabel, ...more };
}

/** Every row's name down the left side, and the room that they take. */
export function namesDown(axis: Axis, width: number) {
  const names = axis.values.map((_, row) => nameOf(axis, row));
  const room = Math.min(widest(names), width * 0.34);
  const texts = wrapAll(names, room);
  const option = categoryAxis(names.length, { ticks: range(names.length), texts }, { inverse: true }, TEXT);
  return { option, left: Math.ceil(room) + 10, least: depthOf(texts) > 25 ? 32 : 21 };
}

export const marginOf = ({ texts }: Pick<Scale, "texts">) => Math.ceil(widest(texts)) + 10;
/** How far the last label under a plot may reach past its end. */
export const overhang = ({ texts }: Pick<Scale, "texts">) => Math.ceil(widest(linesOf(texts.slice(-1))) / 2) + 2;

/** The plot's place in its panel. */
export function frame({ width, height }: Size, top: number, right: number, bottom: number, left: number) {
  return { left, top, width: width - left - right, height: height - top - bottom, outerBoundsMode: "none" };
}
export type Frame = ReturnType<typeof frame>;

export function linear([low, high]: number[], from: number, length: number) {
  return (value: number) => from + (length * (value - low)) / (high - low || 1);
}

/** The label and the value of each reference line. */
export const markTexts = ({ marks = [] }: ChartData, unit: string) =>
  marks.map(({ value, label, unit: own }) => [label, format(value, own || unit, columnDecimals([value], own || unit))]);
export const besidePlot = ([label, value]: string[]) => [...wrapAll([label], 80)[0].split("\n"), value].filter(Boolean);

/** Reference lines, as an option of their series. They stand upright if their values run `across`, over that domain. */
export function references(chart: ChartData, across?: number[], unit = chart.series[0].unit, isAtEnd = false) {
  const isBeside = isAtEnd && !across;
  const inward = (value: number) => across && ["left", "center", "right"][Math.round(linear(across, 0, 2)(value))];
  const data = markTexts(chart, unit).map((parts, at) => ({
    [across ? "xAxis" : "yAxis"]: marked(chart)[at],
    label: {
      align: inward(marked(chart)[at]),
      formatter: () => (isBeside ? besidePlot(parts).join("\n") : parts.join(" ").trim()),
    },
  }));
  const label = { ...VALUE_LABEL, position: isAtEnd ? "end" : across ? "start" : "insideStartTop" };
  const lineStyle = { color: TEXT, type: [4, 3] };
  return data.length ? { markLine: { silent: true, symbol: "none", precision: 20, label, lineStyle, data } } : {};
}
export const marked = ({ marks = [] }: ChartData) => marks.map(({ value }) => value);
