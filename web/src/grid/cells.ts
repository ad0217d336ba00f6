/** A column's heading, and its cells as text. */
import { tickUnit } from "../charts/units";
import type { ColumnView } from "../generated/views";
import { type Cell, format, long } from "../runtime/format";
import { t } from "../runtime/session";
import { numberOf } from "./arrange";

export type Column = Pick<ColumnView, "label" | "unit" | "numeric" | "plain"> &
  Partial<Pick<ColumnView, "kind" | "adds" | "iso" | "negatives">> & { digits: number | null };

/** A cell with its money or percent sign. Other units stand in the heading. */
export function cellText(cell: Cell, column: Column, unit = tickUnit(column.unit)): string {
  if (column.kind === "time" && typeof cell === "string")
    return cell.replace(/^([\d-]{10})T([\d:.]+)([+-]\d\d:\d\d)$/, "$1 $2 UTC$3").replace("UTC+00:00", "UTC");
  if (column.plain) return String(cell ?? "");
  if (column.negatives === "brackets" && typeof cell === "number" && cell < 0)
    return `(${format(-cell, unit, column.digits)})`;
  const isLong = column.numeric && typeof cell === "string" && numberOf(cell) !== null;
  return isLong ? long(cell) : format(cell, unit, column.digits);
}

export const heading = ({ label, unit }: Column) => (unit ? `${label} (${unit})` : label);

export const rowCount = (count: number) =>
  t({ en: count === 1 ? "1 row" : `${format(count)} rows`, ko: `${format(count)}행` });

/** Says which rows these are of a result that was cut. */
export const someRows = (count: number, sampledFrom?: number | null) =>
  sampledFrom
    ? t({
        en: `${format(count)} of ${format(sampledFrom)} points`,
        ko: `점 ${format(sampledFrom)}개 중 ${format(count)}개 표시`,
      })
    : firstRows(count);

export const firstRows = (count: number) =>
  t({ en: `Only the first ${format(count)} rows`, ko: `처음 ${format(count)}행만 표시` });
