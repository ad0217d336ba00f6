/** Rows that sum up others, as in a waterfall or a profit and loss statement. The server runs this too. */
import { add, type Scalar } from "./values";

/** A subtotal sums up all rows above it, and a section those since the last of either. */
export type Role = "subtotal" | "section" | "";

/** What the steps come to at each row. One that sums up others and has a value of its own is gone on from. */
export function tally(values: Scalar[], roles: Role[]): (number | null)[] {
  let [closed, open, hasBegun] = [0, 0, false];
  return values.map((cell, row) => {
    const [value, role] = [typeof cell === "number" ? cell : null, roles[row]];
    if (!role) open = add(open, value ?? 0);
    const summed = role === "section" ? open : add(closed, open);
    const found = hasBegun || !role ? summed : null;
    if (role) [closed, open] = [add(role === "section" ? closed : 0, value ?? summed), 0];
    hasBegun ||= value !== null;
    return found;
  });
}

export interface Layout {
  /** By their labels, in small letters. */
  roles: Record<string, Role>;
  /** The columns that add up. */
  sums: number[];
  /** The columns after these are formulas, which were worked out in every row. */
  width: number;
}

export function statement(given: Scalar[][], { roles: named, sums, width }: Layout) {
  const labels = given.map(([label]) => String(label).toLowerCase());
  const roles = labels.map((label) => (Object.hasOwn(named, label) ? named[label] : ""));
  const rows = given.map((cells) => [...cells]);
  const marked = [...roles.keys()].filter((row) => roles[row]);
  /** The cells that were blank, those that are sums, and those that were given and differ from their sum. */
  const [blanks, tallied, gaps]: number[][][] = [[], [], []];
  const fill = (at: number) => {
    const summed = tally(
      rows.map((cells) => cells[at]),
      roles,
    );
    for (const row of marked) {
      const [cell, sum] = [rows[row][at], summed[row]];
      if (sum === null || (cell !== null && (typeof cell !== "number" || at >= width))) continue;
      if (cell === null && at < width) blanks.push([row, at]);
      if (cell === null || add(cell, -sum) === 0) tallied.push([row, at]);
      else gaps.push([row, at, sum]);
      rows[row][at] ??= sum;
    }
  };
  for (const at of sums) if (at < width) fill(at);
  // A row of totals has no unit price, so its `Price*Count` means nothing. Such a column is summed, if it adds up.
  const typed = (rows[0] ?? []).slice(0, width).map((_, at) => given.some((cells) => typeof cells[at] === "number"));
  for (const row of marked)
    if (typed.some((hasNumbers, at) => hasNumbers && rows[row][at] === null)) rows[row].fill(null, width);
  for (const at of sums) if (at >= width && at < rows[0]?.length) fill(at);
  return { rows, statement: { roles, blanks, tallied, gaps } };
}
