/** Where a plot is sampled, and where its lines must break. */
import type { Row } from "./scope";
import { tidy } from "./values";

/** Both ends, and up to `most` round values between them. */
export function spread(from: number, to: number, most: number): number[] {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  if (low === high) return [low];
  const rough = (high - low) / most;
  const fine = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough) ?? rough;
  // A long range from 0 or 1 in whole numbers may count things, between which a formula means nothing.
  const counts = low >= 0 && high - low >= 24 && [low, high].every(Number.isInteger);
  const step = counts ? Math.max(1, fine) : fine;
  const between = Array.from({ length: most + 1 }, (_, index) => tidy((Math.floor(low / step) + index) * step));
  return [low, ...between.filter((x) => x > low && x < high), high];
}

const HALVINGS = 30;
const FEW_POINTS = 30;
const isNumber = (cell: Row[number] | undefined): cell is number => typeof cell === "number";

/** Fills a hole such as that of sin(x)/x at 0, and leaves a gap where a curve runs off to infinity. */
export function breakAtPoles(rows: Row[], at: (x: number) => Row): Row[] {
  if (rows.length < FEW_POINTS) return rows;
  const hair = (Number(rows[1][0]) - Number(rows[0][0])) / 1e6;
  for (let series = 1; series < rows[0].length; series++) {
    const y = (x: number) => at(x)[series];
    const sorted = rows
      .map((row) => row[series])
      .filter(isNumber)
      .sort((a, b) => a - b);
    const [low, high] = [0.1, 0.9].map((share) => sorted[Math.floor(share * sorted.length)]);
    const usual = high - low;
    let hasPole = false;
    for (let place = 1; place < rows.length; place++) {
      const [before, here, after] = [-1, 0, 1].map((step) => rows[place + step]?.[series]);
      const x = Number(rows[place][0]);
      if (!isNumber(here) && isNumber(before) && isNumber(after)) {
        const [left, right] = [y(x - hair), y(x + hair)];
        if (!isNumber(left) || !isNumber(right)) continue;
        if (Math.abs(left) + Math.abs(right) > 1e3 * (Math.abs(before) + Math.abs(after) + usual)) hasPole = true;
        else if (Math.abs(left - right) <= usual / 1e3) rows[place][series] = tidy((left + right) / 2);
      } else if (isNumber(here) && isNumber(before) && Math.abs(here - before) > usual / 2) {
        if (!runsOff(y, Number(rows[place - 1][0]), x, before, here)) continue;
        rows[Math.abs(here) > Math.abs(before) ? place : place - 1][series] = null;
        hasPole = true;
      }
    }
    // The points next to a pole would flatten the rest of the curve.
    const isFar = (cell: Row[number]) => isNumber(cell) && (cell < low - 2 * usual || cell > high + 2 * usual);
    if (hasPole) for (const row of rows) if (isFar(row[series])) row[series] = null;
  }
  return rows;
}

/** Closes in on the larger side of a jump. At a pole the values keep growing; on a slope or a step they settle. */
function runsOff(y: (x: number) => Row[number], from: number, to: number, first: number, last: number): boolean {
  let [a, b, atA, atB] = [from, to, first, last];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (a + b) / 2;
    const value = y(middle);
    if (!isNumber(value)) return true;
    const crossesFirst = atA * atB < 0 ? atA * value < 0 : Math.abs(atA) > Math.abs(atB);
    if (crossesFirst) [b, atB] = [middle, value];
    else [a, atA] = [middle, value];
  }
  return Math.max(Math.abs(atA), Math.abs(atB)) > 1e3 * Math.max(Math.abs(first), Math.abs(last));
}
