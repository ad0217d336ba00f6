/** Statistics and look-ups, over a table's columns or a list such as {1,2,3}. */
import * as library from "@formulajs/formulajs";
import { serialOf } from "./dates";
import { root } from "./finance";
import { SCALAR } from "./logic";
import { average, covariance, intercept, slope, sum, variance } from "./trend";
import {
  compare,
  divide,
  each,
  fail,
  list,
  need,
  numberIn,
  numbers,
  orElse,
  type Scalar,
  text,
  truth,
  type Value,
} from "./values";

const sorted = (values: number[]) => Array.from(Float64Array.from(values).sort());
const whole = (values: number[]) => values.map((value) => need(value >= 0 && value < 2 ** 53) && Math.trunc(value));
const gcd = (values: unknown[]) => Number(library.GCD(values));

function percentile(values: number[], share: number): number {
  need(values.length > 0 && share >= 0 && share <= 1);
  const [order, place] = [sorted(values), share * (values.length - 1)];
  const below = order[Math.floor(place)];
  return below + (place % 1) * (order[Math.ceil(place)] - below);
}

/** Functions of any number of numbers and columns. */
export const AGGREGATE: Record<string, (values: number[]) => unknown> = {
  SUM: sum,
  SUMSQ: (values) => sum(values.map((value) => value * value)),
  PRODUCT: (values) => values.length && values.reduce((a, b) => a * b),
  AVERAGE: average,
  MIN: (values) => values.length && values.reduce((a, b) => Math.min(a, b)),
  MAX: (values) => values.length && values.reduce((a, b) => Math.max(a, b)),
  MEDIAN: (values) => percentile(values, 0.5),
  GEOMEAN: (values) => need(values.every((value) => value > 0)) && Math.exp(average(values.map(Math.log))),
  HARMEAN: (values) => need(values.every((value) => value > 0)) && 1 / average(values.map((value) => 1 / value)),
  STDEV: (values) => Math.sqrt(variance(values, 1)),
  "STDEV.S": (values) => Math.sqrt(variance(values, 1)),
  "STDEV.P": (values) => Math.sqrt(variance(values)),
  VAR: (values) => variance(values, 1),
  "VAR.S": (values) => variance(values, 1),
  "VAR.P": variance,
  GCD: (values) => gcd(whole(values)),
  LCM: (values) => whole(values).reduce((a, b) => a && b && need(a < 2 ** 53) && (a / gcd([a, b])) * b, 1),
  NPV: ([rate, ...flows]) => library.NPV(rate, flows),
};

/** Whether a whole text fits a pattern in which `*` is any text, `?` is one letter, and `~` makes either plain. */
function fitting(pattern: string): (cell: Scalar) => boolean {
  const pieces = pattern.toLowerCase().match(/~[*?~]|./gsu) ?? [];
  return (cell) => {
    if (typeof cell !== "string") return false;
    const letters = [...cell.toLowerCase()];
    // For each length of the text's start, whether the pieces so far make it up. A regular expression could take for ever.
    let reached = [true, ...letters.map(() => false)];
    for (const piece of pieces) {
      const [first, plain] = [reached.indexOf(true), piece.replace(/^~(?=.)/, "")];
      const takes = (at: number) => reached[at - 1] === true && (piece === "?" || plain === letters[at - 1]);
      reached = reached.map((_, at) => (piece === "*" ? first >= 0 && at >= first : takes(at)));
    }
    return reached[letters.length];
  };
}

const hasWildcard = (wanted: Value): wanted is string => typeof wanted === "string" && /[*?~]/.test(wanted);

/** Which cells meet a criterion such as `">5"`, `"Rent"` or `"Rent*"`. An empty one means the blanks. */
function meeting(cells: Value, criterion: Value): boolean[] {
  const [, sign = "=", operand] = /^(<>|[<>]=?|=)?(.*)$/s.exec(text(list(criterion)[0])) ?? [];
  const wanted = serialOf(operand) ?? numberIn(operand) ?? operand;
  const comparable = list(cells).map((cell) => (typeof cell === "boolean" ? text(cell) : cell));
  const stands = (cell: Scalar, how: string) => typeof cell === typeof wanted && Boolean(SCALAR[how](cell, wanted));
  if (sign !== "=" && sign !== "<>") return comparable.map((cell) => stands(cell, sign));
  const isIt = hasWildcard(wanted) ? fitting(wanted) : (cell: Scalar) => stands(cell ?? "", "=") || cell === operand;
  return comparable.map((cell) => isIt(cell) === (sign === "="));
}

function where(cells: Value, criterion: Value, values = cells): number[] {
  const met = meeting(cells, criterion);
  return numbers([list(values).filter((_, row) => met[row])]);
}

/** The values of the rows that meet every pair of a column and its criterion. */
function whereAll(values: Value, pairs: Value[]): Scalar[] {
  if (pairs.length % 2) fail("#VALUE!");
  const tests = pairs.flatMap((cells, at) => (at % 2 ? [] : [meeting(cells, pairs[at + 1])]));
  if (tests.some((met) => met.length !== list(values).length)) fail("#VALUE!");
  return list(values).filter((_, row) => tests.every((met) => met[row]));
}

function match(wanted: Value, cells: Value, way: Value = 1): number {
  const sign = Math.sign(numbers([way])[0]);
  const order = (cell: Scalar) => (typeof cell === typeof wanted ? compare(cell, wanted as Scalar) : Number.NaN);
  const index = sign
    ? list(cells).findLastIndex((cell) => order(cell) * sign <= 0)
    : list(cells).findIndex((cell) => order(cell) === 0);
  return index < 0 ? fail("#N/A") : index + 1;
}

const nth = (values: number[], place: Value) => values[Math.ceil(numbers([place])[0]) - 1] ?? fail("#NUM!");

/** Applies a function of two columns to the rows in which both have a number. */
export const paired = (apply: (a: number[], b: number[]) => number) => (a: Value, b: Value) => {
  if (list(a).length !== list(b).length) fail("#N/A");
  const both = (_: Scalar, row: number) => typeof list(a)[row] === "number" && typeof list(b)[row] === "number";
  return apply(numbers([list(a).filter(both)]), numbers([list(b).filter(both)]));
};

const correlation = paired((a, b) => divide(covariance(a, b), Math.sqrt(variance(a) * variance(b))));

/** Functions that take whole columns. */
export const COLUMNAR: Record<string, (...args: Value[]) => unknown> = {
  AND: (...args) => args.flat().map(truth).every(Boolean),
  OR: (...args) => args.flat().map(truth).some(Boolean),
  XOR: (...args) => args.flat().filter(truth).length % 2 === 1,
  COUNT: (...args) => args.flat().filter((cell) => typeof cell === "number").length,
  COUNTA: (...args) => args.flat().filter((cell) => cell !== null).length,
  ROWS: (cells) => list(cells).length,
  COUNTIF: (cells, criterion) => meeting(cells, criterion).filter(Boolean).length,
  SUMIF: (cells, criterion, values) => sum(where(cells, criterion, values)),
  AVERAGEIF: (cells, criterion, values) => average(where(cells, criterion, values)),
  SUMPRODUCT: (...columns) =>
    sum(numbers([each((...row) => row.reduce((a: number, b) => a * (typeof b === "number" ? b : 0), 1))(...columns)])),
  LARGE: (cells, place) => nth(sorted(numbers([cells])).reverse(), place),
  SMALL: (cells, place) => nth(sorted(numbers([cells])), place),
  PERCENTILE: (cells, share) => percentile(numbers([cells]), numbers([share])[0]),
  QUARTILE: (cells, quarter) => percentile(numbers([cells]), Math.trunc(numbers([quarter])[0]) / 4),
  CORREL: correlation,
  RSQ: (ys, xs) => correlation(ys, xs) ** 2,
  SLOPE: paired(slope),
  INTERCEPT: paired(intercept),
  INDEX: (cells, place) => list(cells)[Math.trunc(numbers([place])[0]) - 1] ?? fail("#N/A"),
  LAST: (cells) => list(cells).at(-1),
  FIRST: (cells) => list(cells)[0],
  COUNTIFS: (...pairs) => whereAll(pairs[0], pairs).length,
  SUMIFS: (values, ...pairs) => sum(numbers([whereAll(values, pairs)])),
  AVERAGEIFS: (values, ...pairs) => average(numbers([whereAll(values, pairs)])),
  MINIFS: (values, ...pairs) => AGGREGATE.MIN(numbers([whereAll(values, pairs)])),
  MAXIFS: (values, ...pairs) => AGGREGATE.MAX(numbers([whereAll(values, pairs)])),
  MATCH: (wanted, cells, way) =>
    way === 0 && hasWildcard(wanted)
      ? list(cells).findIndex(fitting(wanted)) + 1 || fail("#N/A")
      : match(wanted, cells, way),
  LOOKUP: (wanted, cells, results = cells) => list(results)[match(wanted, cells) - 1],
  XLOOKUP: (wanted, cells, results, otherwise) =>
    orElse(
      () => list(results)[match(wanted, cells, 0) - 1],
      () => otherwise as Scalar,
    ),
  IRR: (cells, guess = 0.1) => {
    const flows = numbers([cells]);
    return root(library.IRR(flows, guess), (rate) => Number(library.NPV(rate, flows)), sum(flows.map(Math.abs)));
  },
};
