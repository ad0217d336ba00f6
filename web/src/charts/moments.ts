/** Dates and times on an axis. They read as they were written, in their own zone and never the reader's. */
import { min, pairs, range } from "d3-array";
import { utcDay, utcMonth, utcTicks } from "d3-time";
import type { Cell } from "../runtime/format";
import { session } from "../runtime/session";

const ISO = /^(\d{4}-\d\d(?:-\d\d)?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::\d\d)?)?)?$/;
const DAY = 86_400_000;

type Grain = "year" | "month" | "day" | "minute" | "second";
export interface Moments {
  /** Milliseconds on the clock of the first value's zone, so that a change to summer time leaves no gap. */
  at: (number | null)[];
  grain: Grain;
  zone: string;
}

const STYLES: Record<Grain, Intl.DateTimeFormatOptions> = {
  year: { year: "numeric" },
  month: { year: "numeric", month: "short" },
  day: { dateStyle: "medium" },
  minute: { dateStyle: "medium", timeStyle: "short" },
  second: { dateStyle: "medium", timeStyle: "medium" },
};
const formats = new Map<string, Intl.DateTimeFormat>();
const known = new WeakMap<Cell[], Moments | undefined>();

function write(time: number, options: Intl.DateTimeFormatOptions): string {
  const key = session.language + JSON.stringify(options);
  const made = formats.get(key) ?? new Intl.DateTimeFormat(session.language, { ...options, timeZone: "UTC" });
  formats.set(key, made);
  return made.format(time);
}

function parse(cell: Cell) {
  const [, day, time, zone = ""] = (typeof cell === "string" && cell.match(ISO)) || [];
  const [hours = 0, minutes = 0] = zone.slice(1).split(":").map(Number);
  const offset = (zone[0] === "-" ? -60_000 : 60_000) * (hours * 60 + minutes);
  return { clock: Date.parse(time ? `${day}T${time}Z` : day), offset, zone: zone && `UTC${offset ? zone : ""}` };
}

function read(cells: Cell[]): Moments | undefined {
  const first = parse(cells.find((cell) => cell !== null) ?? null);
  if (Number.isNaN(first.clock)) return undefined;
  const parsed = cells.map((cell) => (cell === null ? null : parse(cell)));
  const clocks = parsed.flatMap((one) => one?.clock ?? []);
  if (clocks.some(Number.isNaN)) return undefined;
  const all = (test: (day: Date) => boolean) => clocks.length > 1 && clocks.every((one) => test(new Date(one)));
  let grain: Grain = clocks.some((one) => one % 60_000) ? "second" : clocks.some((one) => one % DAY) ? "minute" : "day";
  if (grain === "day" && all((day) => day.getUTCDate() === 1))
    grain = all((day) => !day.getUTCMonth()) ? "year" : "month";
  if (cells.every((cell) => cell === null || String(cell).length === 7)) grain = "month";
  return { at: parsed.map((one) => one && one.clock - one.offset + first.offset), grain, zone: first.zone };
}

/** Undefined unless every cell is a date, a time or blank. */
export function momentsOf(cells: Cell[]): Moments | undefined {
  if (!known.has(cells)) known.set(cells, read(cells));
  return known.get(cells);
}

/** `2024-03` stands for all of its month, and `2024-03-01` for all of its day. A time has no length. */
export function lengthOf(cell: Cell): number {
  const [{ clock }, { length }] = [parse(cell), String(cell)];
  return length === 7 ? Number(utcMonth.offset(new Date(clock))) - clock : length === 10 ? DAY : 0;
}

/** Each step from the first of these years or dates to the last, with its row or -1. Only if they rise evenly. */
export function periods(cells: Cell[]): { row: number; label: Cell }[] | undefined {
  const moments = momentsOf(cells);
  const [unit, first] = [moments?.grain === "day" ? utcDay : utcMonth, new Date(moments?.at[0] ?? 0)];
  const at = moments?.at.map((time) => unit.count(first, new Date(Number(time)))) ?? cells.map(Number);
  const step = min(pairs(at, (before, after) => after - before)) ?? 0;
  const [start, end] = [at[0], at[at.length - 1]];
  if (cells.includes(null) || step <= 0 || at.some((place) => (place - start) % step)) return undefined;
  if ((end - start) / step >= 2 * at.length) return undefined;
  const rows = new Map(at.map((place, row) => [place, row]));
  return range(start, end + 1, step).map((place) => ({
    row: rows.get(place) ?? -1,
    label: moments ? unit.offset(first, place).toISOString().slice(0, String(cells[0]).length) : place,
  }));
}

/** Days that all start a month are named as months, unless they are wanted `asWritten`. */
export function momentName(cells: Cell[], row: number, asWritten = false): string | undefined {
  const moments = momentsOf(cells);
  if (!moments) return undefined;
  const { clock, zone } = parse(cells[row]);
  const length = asWritten ? lengthOf(cells[row]) : 0;
  const grain = length > DAY ? "month" : length ? "day" : moments.grain;
  return `${write(clock, STYLES[grain])} ${zone}`.trim();
}

/** Short labels for times in order. The year, or for hours the day, stands under the first and where it changes. */
export function momentLabels(times: number[], grain: Grain): string[] {
  const day = { month: "short", day: "numeric" } as const;
  const [own, under]: Intl.DateTimeFormatOptions[] =
    grain === "year"
      ? [STYLES.year]
      : grain === "month" || grain === "day"
        ? [grain === "day" ? day : { month: "short" }, STYLES.year]
        : [{ timeStyle: grain === "second" ? "medium" : "short" }, day];
  return times.map((time, at) => {
    const isNew = under && (!at || write(time, under) !== write(times[at - 1], under));
    return write(time, own) + (isNew ? `\n${write(time, under)}` : "");
  });
}

export function momentTicks([first, last]: number[], count: number, finest: Grain) {
  const found = utcTicks(new Date(first), new Date(last), Math.max(1, count)).map(Number);
  const isDaily = finest !== "minute" && finest !== "second";
  const whole = found.filter((tick) => !isDaily || tick % DAY === 0);
  const ticks = whole.length > 1 ? whole : [...new Set([first, last])];
  const gap = whole.length > 1 ? ticks[1] - ticks[0] : 0;
  const coarse =
    gap > 360 * DAY ? "year" : gap > 27 * DAY ? "month" : gap >= DAY ? "day" : gap >= 60_000 ? "minute" : null;
  return { ticks, texts: momentLabels(ticks, coarse ?? finest) };
}
