/** Least squares, for formulas and for a chart's fitted line. The server runs it too. */
import { add, divide, type Scalar } from "./values";

export const sum = (values: number[]) => values.reduce(add, 0);
export const average = (values: number[]) => divide(sum(values), values.length);

/** formulajs passes a whole column as arguments here, which fails past 65,535 rows. */
export function covariance(a: number[], b: number[], lost = 0): number {
  const [meanA, meanB] = [average(a), average(b)];
  return divide(sum(a.map((value, row) => (value - meanA) * (b[row] - meanB))), a.length - lost);
}
export const variance = (values: number[], lost = 0) => covariance(values, values, lost);
export const slope = (ys: number[], xs: number[]) => divide(covariance(ys, xs), variance(xs));
export const intercept = (ys: number[], xs: number[]) => average(ys) - slope(ys, xs) * average(xs);

/** What one step along x is. Dates count from 1970, and rows from 1. */
export type Step = "number" | "year" | "month" | "day" | "row";

export function stepOf(cells: Scalar[], kind?: string): Step {
  const given = cells.filter((cell) => cell !== null);
  const all = (pattern: RegExp) => given.every((cell) => pattern.test(String(cell)));
  if (given.every((cell) => typeof cell === "number")) return kind === "identifier" ? "row" : "number";
  if (!all(/^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d.*)?)?$/)) return "row";
  return all(/^\d{4}-01(-01(.00:00(:00)?)?)?$/) ? "year" : all(/^.{7}(-01(.00:00(:00)?)?)?$/) ? "month" : "day";
}

/** Months differ in length, so they are counted: 10, 20 and 30 in three months rise by exactly 10 a month. */
export function along(cell: Scalar, row: number, step: Step): number | null {
  if (step === "row") return row + 1;
  if (typeof cell !== "string") return cell as number | null;
  const months = (Number(cell.slice(0, 4)) - 1970) * 12 + Number(cell.slice(5, 7)) - 1;
  if (step !== "day") return step === "year" ? months / 12 : months;
  return Date.parse(cell.replace(" ", "T").replace(/T[\d:.]+$/, "$&Z")) / 86_400_000;
}

/** The squares and products are of distances from the means. Those of a column that does not vary are 0. */
type Sums = { n: number; meanX: number; meanY: number; xx: number; xy: number; yy: number; step: Step };

/** Null where x does not vary. For a result that was cut, sources/reducing.py gives the sums. */
export function lines(all: Sums[]) {
  return all.map(({ n, meanX, meanY, xx, xy, yy, step }) => {
    if (!xx || ![xx, xy, yy].every(Number.isFinite)) return null;
    const r = yy && xy / Math.sqrt(xx) / Math.sqrt(yy);
    const rise = Math.abs(r) < 2 ** -48 ? 0 : xy / xx;
    const r2 = yy ? Math.min(1, (rise * rise * xx) / yy) : null;
    return { slope: rise, intercept: add(meanY, -rise * meanX), r2, n, step };
  });
}

/** The line of each series, through the rows that have both numbers. */
export function trends(cells: Scalar[], kind: string | undefined, series: Scalar[][]) {
  const step = stepOf(cells, kind);
  const places = cells.map((cell, row) => along(cell, row, step));
  const sumsOf = (values: Scalar[]) => {
    const isWhole = (_: Scalar, row: number) => places[row] !== null && typeof values[row] === "number";
    const [xs, ys] = [places.filter(isWhole), values.filter(isWhole)] as number[][];
    const [meanX, meanY] = [xs, ys].map((all) => (all.some((one) => one !== all[0]) ? average(all) : all[0]));
    let [xx, xy, yy] = [0, 0, 0];
    for (let row = 0; row < xs.length; row++) {
      const dx = xs[row] - meanX;
      const dy = ys[row] - meanY;
      xx += dx * dx;
      xy = add(xy, dx * dy);
      yy += dy * dy;
    }
    return { n: xs.length, meanX, meanY, xx, xy, yy, step };
  };
  return lines(series.map(sumsOf));
}
