/** Which rows a table shows, and in what order. The server runs this too when it saves one, so it uses no `Intl`. */
type Cell = string | number | boolean | null;
type Column = { numeric: boolean; kind?: string; iso?: Record<string, string> };

export type Sort = { column: number; descending: boolean } | null;
/** `filters` has what was typed under each heading, by the column's place. */
export type Arrangement = { sort?: Sort; search?: string; filters?: Record<number, string> };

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

/** Part of the text, `=whole text`, or for numbers and dates `>5`, `<=5` and `5..9`. */
function test(typed: string, column: Column): (cell: Cell) => boolean {
  const text = column.numeric ? folded(typed).replace(/[\s,$€£₩%]/g, "") : folded(typed).trim();
  const [, sign, bound] = text.match(/^(>=|<=|>|<|=)?\s*(.*)$/s) ?? [];
  if (!bound) return () => true;
  if (!column.numeric && !isDated(column))
    return sign === "=" ? (cell) => folded(cell) === bound : (cell) => folded(cell).includes(text);
  const against = (cell: Cell, end: string) => {
    if (column.numeric) return (numberOf(cell) ?? Number.NaN) - Number(end);
    const start = isoOf(cell, column).slice(0, end.length);
    return cell === null ? Number.NaN : start < end ? -1 : Number(start > end);
  };
  const [low, high] = bound.split("..").map((end) => end.trim());
  if (high !== undefined) return (cell) => (!low || against(cell, low) >= 0) && (!high || against(cell, high) <= 0);
  if (!sign) return (cell) => against(cell, bound) === 0 || (typeof cell === "string" && folded(cell).includes(text));
  return (cell) => sign.includes(["<", "=", ">"][Math.sign(against(cell, bound)) + 1] ?? "?");
}

/** Numbers come first, then text with its digits in numeric order, then blanks. */
function sortKey(cell: Cell, column: Column): [number, number | string] {
  if (cell === null || cell === "") return [2, 0];
  const number = column.numeric ? numberOf(cell) : typeof cell === "number" ? cell : null;
  if (number !== null) return [0, number];
  if (!isDated(column)) return [1, folded(cell).replace(/\d+/g, (digits) => digits.padStart(24, "0"))];
  const iso = isoOf(cell, column);
  return [1, /:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(iso) ? Date.parse(iso.replace(" ", "T")) : iso];
}

export function arranged(
  columns: Column[],
  rows: Cell[][],
  { sort, search = "", filters = {} }: Arrangement,
): number[] {
  const tests = columns.flatMap((column, at) => (filters?.[at] ? { at, passes: test(filters[at], column) } : []));
  const words = folded(search)
    .replace(/(\d),(?=\d{3})/g, "$1")
    .split(/\s+/)
    .filter(Boolean);
  const order = [...rows.keys()].filter((row) => {
    const text = words.length ? folded(rows[row].join("\n")).replace(/(\d),(?=\d{3})/g, "$1") : "";
    return words.every((word) => text.includes(word)) && tests.every(({ at, passes }) => passes(rows[row][at]));
  });
  if (!sort || !columns[sort.column]) return order;
  const keys = rows.map((row) => sortKey(row[sort.column], columns[sort.column]));
  const way = sort.descending ? -1 : 1;
  return order.sort(
    (a, b) =>
      keys[a][0] - keys[b][0] || way * (keys[a][1] < keys[b][1] ? -1 : Number(keys[a][1] > keys[b][1])) || a - b,
  );
}
