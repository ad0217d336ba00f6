/** Scales, ticks and grid lines. */
import { extent, nice, ticks as roundValues } from "d3-array";
import { utcTicks } from "d3-time";
import { compact, currencyOf, exact } from "../runtime/format";
import { session } from "../runtime/session";
import { type Axis, nameOf, type Size } from "./panel";
import { fit, widest, widthOf } from "./text";

export type Tick = { at: number; text: string };

const ISO_DATE = /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?)?$/;
const DAY = 86_400_000;

/** Money and percent signs are short enough for every tick. Other units stand once, in a caption. */
export const tickUnit = (unit: string) => (unit === "%" ? unit : (currencyOf(unit) ?? ""));

export function caption(label: string, unit: string): string {
  return unit && unit !== tickUnit(unit) ? (label ? `${label} (${unit})` : unit) : label;
}

function tickTexts(ticks: number[], unit: string): string[] {
  const short = ticks.map((tick) => compact(tick, tickUnit(unit)));
  const small = ticks.every((tick) => Math.abs(tick) < 10_000);
  return small || new Set(short).size < ticks.length ? ticks.map((tick) => exact(tick, tickUnit(unit))) : short;
}

/** Maps values to pixels. d3-scale would bring colours and formats, a third of a table's size budget. */
export function linear([low, high]: number[], [from, to]: number[]) {
  return (value: number) => from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low));
}

/** A domain with round ends. Bars start at zero, and so does a line that comes near it. */
export function valueAxis(values: Iterable<number | null>, unit: string, count: number, zero: boolean) {
  let [low = 0, high = 0] = extent(values as Iterable<number>);
  if (zero || low === high || (low > 0 && low < high * 0.4)) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (Math.abs(low) < high * 1e-9) low = 0; // a loan's last balance is not quite zero
  const domain = nice(low, high === low ? 1 : high, count);
  const ticks = roundValues(...domain, count);
  return { domain, ticks, texts: tickTexts(ticks, unit) };
}

/** The y axis and the plot area that it leaves. */
export function frame(values: Iterable<number | null>, unit: string, size: Size, bottom: number, zero: boolean) {
  const top = 14;
  const floor = size.height - bottom;
  const { domain, ticks, texts } = valueAxis(values, unit, Math.max(2, Math.round((floor - top) / 42)), zero);
  const left = Math.ceil(widest(texts)) + 8;
  const y = linear(domain, [floor, top]);
  const grid = ticks.map((tick, index) => (
    <g key={tick}>
      <line class={tick ? "rule" : "rule zero"} x1={left} x2={size.width} y1={y(tick)} y2={y(tick)} />
      <text x={left - 8} y={y(tick) + 4} text-anchor="end">
        {texts[index]}
      </text>
    </g>
  ));
  return { y, left, top, floor, grid };
}

/** Where each row lies along x: by its number, by its date, or else by its place. */
export function positions(axis: Axis): { kind: "number" | "date" | "place"; at: (number | null)[] } {
  const { values } = axis;
  if (values.some((cell) => cell !== null) && values.every((cell) => cell === null || typeof cell === "number")) {
    return { kind: "number", at: values };
  }
  const times = values.map((cell) => (typeof cell === "string" && ISO_DATE.test(cell) ? utc(cell) : Number.NaN));
  if (times.every(Number.isFinite)) return { kind: "date", at: times };
  return { kind: "place", at: values.map((_, row) => row) };
}

const utc = (text: string) =>
  Date.parse(/:\d\d[\d:.]*$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text.replace(" ", "T")}Z` : text);

export function numberTicks(axis: Axis, domain: number[], room: number): Tick[] {
  const whole = axis.plain || axis.values.every((cell) => cell === null || Number.isInteger(cell));
  const ticks = roundValues(domain[0], domain[1], Math.max(2, room / 80)).filter(
    (tick) => !whole || Number.isInteger(tick),
  );
  const texts = axis.plain ? ticks.map(String) : tickTexts(ticks, axis.unit);
  return ticks.map((at, index) => ({ at, text: texts[index] }));
}

export function dateTicks([first, last]: number[], rows: number, room: number): Tick[] {
  const ticks = utcTicks(new Date(first), new Date(last), Math.max(1, Math.min(rows - 1, room / 90)));
  const gap = ticks.length > 1 ? +ticks[1] - +ticks[0] : Math.max(DAY, last - first);
  const options: Intl.DateTimeFormatOptions =
    gap > 360 * DAY
      ? { year: "numeric" }
      : gap > 27 * DAY
        ? { year: "numeric", month: "short" }
        : { month: "short", day: "numeric" };
  const day = new Intl.DateTimeFormat(session.language, { ...options, timeZone: "UTC" });
  const time = new Intl.DateTimeFormat(session.language, { timeStyle: "short", timeZone: "UTC" });
  return ticks.map((tick) => ({ at: +tick, text: (+tick % DAY ? time : day).format(tick) }));
}

/** Every category if they fit, else every second, third and so on. */
export function placeTicks(axis: Axis, room: number): Tick[] {
  const { length } = axis.values;
  const name = (row: number) => fit(nameOf(axis, axis.values[row]), 110);
  const sample = Array.from({ length: Math.min(length, 60) }, (_, index) =>
    name(Math.floor(index * Math.max(1, length / 60))),
  );
  const every = Math.ceil(((widest(sample) + 8) * length) / Math.max(room, 1));
  return Array.from({ length: Math.ceil(length / every) }, (_, index) => ({
    at: index * every,
    text: name(index * every),
  }));
}

/** Labels under the plot, nudged inside its ends. One that would touch its neighbour is left out. */
export function tickLabels(ticks: Tick[], x: (at: number) => number, y: number, width: number) {
  let edge = Number.NEGATIVE_INFINITY;
  return ticks.map(({ at, text }) => {
    const half = widthOf(text) / 2;
    const middle = Math.max(half, Math.min(width - half, x(at)));
    if (middle - half < edge + 3) return null;
    edge = middle + half;
    return (
      <text key={at} x={middle} y={y} text-anchor="middle">
        {text}
      </text>
    );
  });
}
