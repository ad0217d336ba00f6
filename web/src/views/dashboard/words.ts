/** How a dashboard writes a category, a period and a filter's choice. */
import type { FieldView } from "../../generated/views";
import { type Cell, exact, format } from "../../runtime/format";
import { session, t } from "../../runtime/session";
import type { Choice } from "./narrowing";

const isDay = (cell: Cell): cell is string => typeof cell === "string" && /^\d{4}-\d\d-\d\d$/.test(cell);

/** A date is a year, a quarter or a month if all of its `siblings` are the first day of one. */
export function label(cell: Cell, siblings: Cell[] = []): string {
  if (cell === null || cell === "") return t({ en: "(blank)", ko: "(빈 값)" });
  if (!isDay(cell)) return typeof cell === "boolean" ? format(cell) : String(cell);
  const all = (start: RegExp) =>
    siblings.length > 1 && siblings.every((one) => one === null || start.test(String(one)));
  const [year, quarter] = [cell.slice(0, 4), Math.ceil(Number(cell.slice(5, 7)) / 3)];
  if (all(/-01-01$/)) return t({ en: year, ko: `${year}년` });
  if (all(/-(01|04|07|10)-01$/)) return t({ en: `Q${quarter} ${year}`, ko: `${year}년 ${quarter}분기` });
  const isMonth = all(/-01$/);
  const parts = { year: "numeric", month: "short", day: isMonth ? undefined : "numeric", timeZone: "UTC" } as const;
  return new Date(cell).toLocaleDateString(session.language, parts);
}

export function described(field: FieldView, { values, low, high }: Choice): string {
  if (values)
    return values.length > 2 ? `${label(values[0])} +${values.length - 1}` : values.map((one) => label(one)).join(", ");
  const [from, to] = [low, high].map((end) => (typeof end === "number" ? exact(end, field.unit) : end && label(end)));
  return from && to ? `${from} – ${to}` : from ? `≥ ${from}` : `≤ ${to}`;
}
