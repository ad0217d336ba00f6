/** The rows of a calculator or a table, as other blocks read them. */
import { isoOf } from "./dates";
import { type Code, type Row, scopesOf, type Values } from "./scope";
import { isTime, timeText } from "./times";
import { Failure, orElse, type Scalar } from "./values";

/** Where the engine has each column of a calculator's table. */
export interface Layout {
  kind: "plot" | "schedule";
  points: number;
  /** For each column after the first: its place in a row, and its scenario. */
  places: [number, number][];
  /** The columns that hold days. */
  days: number[];
  /** The unit of each column. */
  units: string[];
}

/** A cell of a table has no errors, and writes a day as text. */
export function cellOf(value: Scalar | Failure | undefined, isDay: boolean): Scalar {
  if (value === undefined || value === "" || value instanceof Failure) return null;
  if (!isDay || typeof value !== "number") return value;
  return orElse<Scalar>(
    () => isoOf(value),
    () => null,
  );
}

/** Scenarios stand side by side, each row under its running value. */
export function tabulated(code: Code, values: Values, { kind, points, places, days, units }: Layout): Scalar[][] {
  const tables = scopesOf(code, values).map((scope) => {
    const found = kind === "plot" ? scope.plot(points) : scope.schedule();
    const rows: Row[] = found instanceof Failure ? [] : "rows" in found ? found.rows : found;
    return new Map(rows.map((row) => [row[0] as number, row]));
  });
  const running = [...new Set(tables.flatMap((table) => [...table.keys()]))];
  const isFalling = tables.some(([first, second]) => second && second[0] < first[0]);
  if (tables.length > 1) running.sort((a, b) => (isFalling ? b - a : a - b));
  return running.map((x) =>
    [x, ...places.map(([at, scenario]) => tables[scenario].get(x)?.[at])].map((cell, at) =>
      typeof cell === "number" && isTime(units[at]) ? timeText(cell, units[at]) : cellOf(cell, days.includes(at)),
    ),
  );
}
