/** Which rows a table shows, and in what order. The server runs this too when it saves one, so it uses no `Intl`. */
import { tidy } from "../engine/values";

type Cell = string | number | boolean | null;
type Column = { numeric: boolean; kind?: string; digits?: number | null; iso?: Record<string, string> };

export type Sort = { column: number; descending: boolean } | null;
/** `filters` has what was typed under each heading, by the column's place. `point` is the decimal mark on show. */
export type Arrangement = { sort?: Sort; search?: string; filters?: Record<number, string>; point?: string };

const folded = (cell: unknown) =>
  String(cell ?? "")
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

/** A cell's number. The longest whole ones travel as text. */
export const numberOf = (cell: Cell) =>
  typeof cell === "number" ? cell : typeof cell === "string" && /^-?\d{16,}$/.test(cell) ? Number(cell) : null;

const isoOf = (cell: Cell, column: Column) => column.iso?.[String(cell)] ?? String(cell);
const isDated = ({ kind }: Column) => kind === "date" || kind === "time";

/** A number as its column rounds it, which is what a person reads and types. */
function shown(cell: Cell, { digits }: Column): number {
  const number = numberOf(cell) ?? Number.NaN;
  const scale = 10 ** (digits ?? 0);
  return digits == null ? number : (Math.sign(number) * Math.round(tidy(Math.abs(number) * scale))) / scale;
}

/** Typed numbers with no signs of money or percent, no grouping, and a full stop for their point. */
function plain(typed: string, point: string): string {
  const grouping = point === "," ? /(?<=\d)[.'’\u00a0\u202f](?=\d{3})/g : /(?<=\d)[,'’](?=\d{2})/g;
  const bare = typed.replace(/[a-z]{0,2}\p{Sc}(?:[a-z]{2}\b)?|%/gu, "").replace(grouping, "");
  return bare.replaceAll("−", "-").replace(/(?<=\d),(?=\d)/g, point === "," ? "." : ",");
}

type Bound = [sign: string, end: string];

/** Reads `>5`, `>5 <=9`, `5..9`, `5-9`, `5 to 9` or `5`. Undefined if it is none of them. */
function boundsOf(typed: string, column: Column, point: string): Bound[] | undefined {
  const end = column.numeric
    ? String.raw`-?(?:\d+(?:\.\d+|\.(?!\.))?|\.\d+)(?:e-?\d\d?)?`
    : String.raw`\d{4}(?:-\d\d){0,2}(?:[ t]\d\d[\d:]*)?`;
  const text = (column.numeric ? plain(folded(typed), point) : folded(typed)).trim();
  if (/^(?:[<>=\s]+|-)?$/.test(text)) return [];
  const terms = [...text.matchAll(new RegExp(String.raw`\s*(>=|<=|>|<|=|^)\s*(${end})\s*(?:,|&|and)?`, "gy"))];
  if (terms.map(([whole]) => whole).join("") === text) return terms.map(([, sign, bound]) => [sign || "=", bound]);
  const [isRange, low, high] = new RegExp(String.raw`^(${end})?\s*(?:\.\.|[-–~]|to)\s*(${end})?$`).exec(text) ?? [];
  const ends: Bound[] = [
    [">=", low],
    ["<=", high],
  ];
  return isRange ? ends.filter(([, bound]) => bound) : undefined;
}

/** Whether a filter on numbers is no comparison, so that the person should be shown how to write one. */
export const isUnclear = (typed: string, column: Column, point: string) =>
  column.numeric && !boundsOf(typed, column, point);

type Test = { at: number } & ({ bounds: Bound[] } | { whole: string } | { part: string });

/** A comparison, for numbers and dates. Else part of the text, or `=whole text`. */
function testsOf(columns: Column[], filters: Record<number, string> | null, point: string): Test[] {
  return columns.flatMap((column, at): Test | [] => {
    const text = filters?.[at]?.trim();
    if (!text || text === "=") return [];
    const bounds = column.numeric || isDated(column) ? boundsOf(text, column, point) : undefined;
    return bounds ? { at, bounds } : text.startsWith("=") ? { at, whole: text.slice(1).trim() } : { at, part: text };
  });
}

function passing(test: Test, column: Column): (cell: Cell) => boolean {
  if (!("bounds" in test)) {
    const text = folded("whole" in test ? test.whole : test.part);
    return (cell) => ("whole" in test ? folded(cell) === text : folded(cell).includes(text));
  }
  const { bounds } = test;
  const against = (cell: Cell, end: string) => {
    if (column.numeric) return shown(cell, column) - Number(end);
    const start = folded(isoOf(cell, column)).replace("t", " ").slice(0, end.length);
    return cell === null ? Number.NaN : start < end ? -1 : Number(start > end);
  };
  return (cell) =>
    bounds.every(([sign, end]) => sign.includes(["<", "=", ">"][Math.sign(against(cell, end)) + 1] ?? "?"));
}

/** A row's text, with each number both as it is held and as it is shown. */
function searched(row: Cell[], columns: Column[], point: string): string {
  const both = (cell: Cell, at: number) =>
    typeof cell === "number"
      ? `${cell} ${columns[at].digits ? shown(cell, columns[at]).toFixed(columns[at].digits) : shown(cell, columns[at])}`
      : plain(folded(cell), point);
  return row.map(both).join("\n");
}

const DURATION = /^(?=.)(?:(-?\d+) years? ?)?(?:(-?\d+) months? ?)?(?:(-?\d+) days? ?)?(?:(-?)(\d+):(\d\d):([\d.]+))?$/;

/** The seconds of a duration as a query gives it, such as `1 day 06:30:00`. */
function secondsOf(cell: Cell): number | null {
  const [isDuration, years = 0, months = 0, days = 0, sign, hours = 0, minutes = 0, seconds = 0] =
    DURATION.exec(String(cell)) ?? [];
  const clock = (+hours * 60 + +minutes) * 60 + +seconds;
  return isDuration ? ((+years * 12 + +months) * 30 + +days) * 86_400 + (sign ? -clock : clock) : null;
}

/** Numbers and durations come first, then text with its digits in numeric order, then blanks. */
function sortKey(cell: Cell, column: Column): [number, number | string] {
  if (cell === null || cell === "") return [2, 0];
  const number = column.numeric ? numberOf(cell) : typeof cell === "number" ? cell : secondsOf(cell);
  if (number !== null) return [0, number];
  if (!isDated(column)) return [1, folded(cell).replace(/\d+/g, (digits) => digits.padStart(24, "0"))];
  const iso = isoOf(cell, column);
  return [1, /:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(iso) ? Date.parse(iso.replace(" ", "T")) : iso];
}

/** The same wishes for a query, where the table holds only some of its rows: a `Page` of renderers/widget.py. */
export function understood(columns: Column[], { sort, search = "", filters = {}, point = "." }: Arrangement) {
  const words = search.split(/[ \t]+/).filter(Boolean);
  return {
    words: words.map((word) => [word, plain(folded(word), point)]),
    tests: testsOf(columns, filters, point),
    sort: sort && columns.some((_, at) => at === sort.column) ? [sort.column, Boolean(sort.descending)] : null,
  };
}

export function arranged(
  columns: Column[],
  rows: Cell[][],
  { sort, search = "", filters = {}, point = "." }: Arrangement,
): number[] {
  const tests = testsOf(columns, filters, point).map((test) => [test.at, passing(test, columns[test.at])] as const);
  const words = plain(folded(search), point).split(/\s+/).filter(Boolean);
  const order = [...rows.keys()].filter((row) => {
    const text = words.length ? searched(rows[row], columns, point) : "";
    return words.every((word) => text.includes(word)) && tests.every(([at, passes]) => passes(rows[row][at]));
  });
  if (!sort || !columns[sort.column]) return order;
  const keys = rows.map((row) => sortKey(row[sort.column], columns[sort.column]));
  const way = sort.descending ? -1 : 1;
  return order.sort(
    (a, b) =>
      keys[a][0] - keys[b][0] || way * (keys[a][1] < keys[b][1] ? -1 : Number(keys[a][1] > keys[b][1])) || a - b,
  );
}
