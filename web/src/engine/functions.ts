/**
 * The operators and functions that formulas may use. Finance and statistics come from formulajs. Where it is not
 * Excel (rounding, MOD, ATAN2, errors outside a domain) or would loop on a large argument, the function is here.
 */
import * as library from "@formulajs/formulajs";
import {
  add,
  compare,
  each,
  Failure,
  fail,
  list,
  number,
  numbers,
  type Scalar,
  sound,
  text,
  tidy,
  truth,
  type Value,
} from "./values";

type Numeric = (...args: number[]) => unknown;
export type Lazy = () => Value;

const MAX_TEXT = 2000;

const divide = (a: number, b: number) => (b === 0 ? fail("#DIV/0!") : a / b);
const need = (holds: boolean) => holds || fail("#NUM!");
const floor = (value: number) => Math.floor(tidy(value));
const ceil = (value: number) => Math.ceil(tidy(value));
const nearest = (value: number) => Math.round(tidy(value));
const join = (parts: Scalar[]) => {
  const joined = parts.map(text).join("");
  return joined.length > MAX_TEXT ? fail("#VALUE!") : joined;
};

function power(base: number, exponent: number): number {
  if (base === 0 && exponent <= 0) fail(exponent < 0 ? "#DIV/0!" : "#NUM!");
  return base ** exponent;
}

/** Rounds a number's size, so that -2.5 goes where 2.5 goes. */
const rounding =
  (way: (size: number) => number): Numeric =>
  (value, digits = 0) => {
    const scale = 10 ** Math.min(308, Math.abs(Math.trunc(digits)));
    const size = Math.abs(value);
    if (digits >= 0 && size * scale > 2 ** 53) return value;
    return Math.sign(value) * (digits < 0 ? way(size / scale) * scale : way(size * scale) / scale);
  };

function arrangements(n: number, k: number, ordered: boolean): number {
  const [whole, chosen] = [Math.floor(n), Math.floor(k)];
  need(chosen >= 0 && whole >= chosen);
  const factors = ordered ? chosen : Math.min(chosen, whole - chosen);
  let product = 1;
  for (let i = 1; i <= factors && Number.isFinite(product); i++)
    product = (product * (whole - factors + i)) / (ordered ? 1 : i);
  return Math.round(product);
}

const payment: Numeric = (rate, periods, ...rest) =>
  periods === 0 ? fail("#NUM!") : library.PMT(rate, periods, rest[0], rest[1], rest[2] ? 1 : 0);

/** What a loan's payments from `first` to `last` take off its balance. */
function repaid(rate: number, periods: number, loan: number, first: number, last: number, type: number): number {
  need(rate > 0 && loan > 0 && first >= 1 && first <= last && last <= periods && (type === 0 || type === 1));
  const each = library.PMT(rate, periods, loan, 0, type);
  const owed = (paid: number) => (paid ? -Number(library.FV(rate, paid, each, loan, type)) / (1 + rate * type) : loan);
  return owed(Math.trunc(last)) - owed(Math.trunc(first) - 1);
}

/** formulajs returns its last guess when it finds no root, so we try the answer. */
function root(rate: unknown, worth: (rate: number) => number, size: number): number {
  const found = number(sound(rate));
  need(found > -1 && Math.abs(worth(found)) <= 1e-6 * size);
  return found;
}

function interestRate(periods: number, each: number, present: number, future = 0, type = 0, guess = 0.1): number {
  need(periods > 0);
  const worth = (rate: number) => Number(library.PV(rate, periods, each, future, type ? 1 : 0)) - present;
  const size = Math.abs(present) + Math.abs(each) + Math.abs(future);
  // From a guess of 10% a month, Newton's method runs out of steps on a long loan.
  const from = (start: number) => () => root(library.RATE(periods, each, present, future, type, start), worth, size);
  return LAZY.IFERROR(from(guess), from(0.1 / periods)) as number;
}

const NUMERIC: Record<string, Numeric> = {
  "+": add,
  "-": (a, b) => add(a, -b),
  "*": (a, b) => a * b,
  "/": divide,
  "^": power,
  negative: (a) => -a,
  "%": (a) => a / 100,

  ABS: Math.abs,
  SIGN: Math.sign,
  SQRT: Math.sqrt,
  EXP: Math.exp,
  LN: Math.log,
  LOG10: Math.log10,
  LOG: (value, base = 10) => need(base > 0) && tidy(divide(Math.log(value), Math.log(base))),
  POWER: power,
  MOD: (a, b) => add(a, -b * floor(divide(a, b))),
  QUOTIENT: (a, b) => Math.trunc(tidy(divide(a, b))),
  INT: floor,
  ROUND: rounding(nearest),
  ROUNDUP: rounding(ceil),
  ROUNDDOWN: rounding(floor),
  TRUNC: rounding(floor),
  MROUND: (value, step) => need(value * step >= 0) && step && tidy(nearest(value / step) * step),
  CEILING: (value, step = 1) => need(value <= 0 || step >= 0) && step && tidy(ceil(value / step) * step),
  FLOOR: (value, step = 1) => need(value <= 0 || step >= 0) && value && tidy(floor(divide(value, step)) * step),
  "CEILING.MATH": (value, step = 1) => step && tidy(ceil(value / Math.abs(step)) * Math.abs(step)),
  "FLOOR.MATH": (value, step = 1) => step && tidy(floor(value / Math.abs(step)) * Math.abs(step)),
  EVEN: library.EVEN,
  ODD: library.ODD,
  FACT: (n) => arrangements(n, n, true),
  COMBIN: (n, k) => arrangements(n, k, false),
  PERMUT: (n, k) => arrangements(n, k, true),
  ISEVEN: (n) => Math.trunc(n) % 2 === 0,
  ISODD: (n) => Math.trunc(n) % 2 !== 0,

  PI: () => Math.PI,
  RADIANS: library.RADIANS,
  DEGREES: library.DEGREES,
  SIN: Math.sin,
  COS: Math.cos,
  TAN: Math.tan,
  ASIN: Math.asin,
  ACOS: Math.acos,
  ATAN: Math.atan,
  ATAN2: (x, y) => (x || y ? Math.atan2(y, x) : fail("#DIV/0!")),
  SINH: Math.sinh,
  COSH: Math.cosh,
  TANH: Math.tanh,
  ASINH: Math.asinh,
  ACOSH: Math.acosh,
  ATANH: Math.atanh,

  "NORM.DIST": (x, mean, spread, cumulative) => need(spread > 0) && library.NORM.DIST(x, mean, spread, cumulative),
  "NORM.INV": (p, mean, spread) => need(p > 0 && p < 1 && spread > 0) && library.NORM.INV(p, mean, spread),
  "NORM.S.DIST": (z, cumulative = 1) => library.NORM.S.DIST(z, cumulative),
  "NORM.S.INV": (p) => need(p > 0 && p < 1) && library.NORM.S.INV(p),
  "BINOM.DIST": (k, n, p, cumulative) =>
    need(k >= 0 && k <= n && p >= 0 && p <= 1) && library.BINOM.DIST(Math.trunc(k), Math.trunc(n), p, cumulative),
  "POISSON.DIST": (k, mean, cumulative) =>
    need(k >= 0 && k <= 1e4 && mean >= 0) && library.POISSON.DIST(Math.trunc(k), mean, cumulative),

  PMT: payment,
  FV: (rate, periods, each, present, type) => library.FV(rate, periods, each, present, type ? 1 : 0),
  PV: (rate, periods, each, future, type) => library.PV(rate, periods, each, future, type ? 1 : 0),
  NPER: (rate, each, present, future, type) => library.NPER(rate, each, present, future, type ? 1 : 0),
  RATE: interestRate,
  IPMT: (rate, n, periods, present, future, type) =>
    need(n >= 1 && n <= periods) && library.IPMT(rate, n, periods, present, future, type ? 1 : 0),
  PPMT: (rate, n, periods, present, future, type) =>
    need(n >= 1 && n <= periods) && library.PPMT(rate, n, periods, present, future, type ? 1 : 0),
  CUMPRINC: repaid,
  CUMIPMT: (rate, periods, loan, first, last, type) =>
    Number(payment(rate, periods, loan, 0, type)) * (Math.trunc(last) - Math.trunc(first) + 1) -
    repaid(rate, periods, loan, first, last, type),
  EFFECT: library.EFFECT,
  NOMINAL: library.NOMINAL,
  RRI: (periods, present, future) => need(periods > 0) && library.RRI(periods, present, future),
  PDURATION: (rate, present, future) => need(present > 0 && future > 0) && library.PDURATION(rate, present, future),
  SLN: (cost, salvage, life) => divide(cost - salvage, life),
  SYD: library.SYD,
};

const SCALAR: Record<string, (...args: Scalar[]) => unknown> = {
  "=": (a, b) => compare(a, b) === 0,
  "<>": (a, b) => compare(a, b) !== 0,
  "<": (a, b) => compare(a, b) < 0,
  "<=": (a, b) => compare(a, b) <= 0,
  ">": (a, b) => compare(a, b) > 0,
  ">=": (a, b) => compare(a, b) >= 0,
  "&": (...parts) => join(parts),
  CONCATENATE: (...parts) => join(parts),
  NOT: (value) => !truth(value),
};

const sum = (values: number[]) => values.reduce(add, 0);
const average = (values: number[]) => divide(sum(values), values.length);
const sorted = (values: number[]) => Array.from(Float64Array.from(values).sort());
const whole = (values: number[]) => values.map((value) => need(value >= 0 && value < 2 ** 53) && Math.trunc(value));
const gcd = (values: unknown[]) => Number(library.GCD(values));
const atLeast = (count: number, apply: (values: number[]) => unknown) => (values: number[]) =>
  values.length < count ? fail("#DIV/0!") : apply(values);

function percentile(values: number[], share: number): number {
  need(values.length > 0 && share >= 0 && share <= 1);
  const [order, place] = [sorted(values), share * (values.length - 1)];
  const below = order[Math.floor(place)];
  return below + (place % 1) * (order[Math.ceil(place)] - below);
}

/** Functions of any number of numbers and columns. */
const AGGREGATE: Record<string, (values: number[]) => unknown> = {
  SUM: sum,
  SUMSQ: (values) => sum(values.map((value) => value * value)),
  PRODUCT: (values) => values.length && values.reduce((a, b) => a * b),
  AVERAGE: average,
  MIN: (values) => values.length && values.reduce((a, b) => Math.min(a, b)),
  MAX: (values) => values.length && values.reduce((a, b) => Math.max(a, b)),
  MEDIAN: (values) => percentile(values, 0.5),
  GEOMEAN: (values) => need(values.every((value) => value > 0)) && Math.exp(average(values.map(Math.log))),
  HARMEAN: (values) => need(values.every((value) => value > 0)) && 1 / average(values.map((value) => 1 / value)),
  STDEV: atLeast(2, library.STDEV.S),
  "STDEV.S": atLeast(2, library.STDEV.S),
  "STDEV.P": atLeast(1, library.STDEV.P),
  VAR: atLeast(2, library.VAR.S),
  "VAR.S": atLeast(2, library.VAR.S),
  "VAR.P": atLeast(1, library.VAR.P),
  GCD: (values) => gcd(whole(values)),
  LCM: (values) => whole(values).reduce((a, b) => a && b && need(a < 2 ** 53) && (a / gcd([a, b])) * b, 1),
  NPV: ([rate, ...flows]) => library.NPV(rate, flows),
};

/** Which cells meet a criterion such as `">5"` or `"Rent"`. */
function meeting(cells: Value, criterion: Value): boolean[] {
  const [, sign = "=", operand] = /^(<>|[<>]=?|=)?(.*)$/s.exec(text(list(criterion)[0])) ?? [];
  const wanted = operand.trim() && !Number.isNaN(Number(operand)) ? Number(operand) : operand;
  const comparable = (cell: Scalar) => (typeof cell === "boolean" ? text(cell) : cell);
  return list(cells)
    .map(comparable)
    .map((cell) => (typeof cell === typeof wanted ? Boolean(SCALAR[sign](cell, wanted)) : sign === "<>"));
}

function where(cells: Value, criterion: Value, values = cells): number[] {
  const met = meeting(cells, criterion);
  return numbers([list(values).filter((_, row) => met[row])]);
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

/** The rows in which both columns have a number, as two columns again. */
function paired(a: Value, b: Value): [number[], number[]] {
  if (list(a).length !== list(b).length) fail("#N/A");
  const both = (_: Scalar, row: number) => typeof list(a)[row] === "number" && typeof list(b)[row] === "number";
  return [numbers([list(a).filter(both)]), numbers([list(b).filter(both)])];
}

/** Functions that take whole columns. */
const COLUMNAR: Record<string, (...args: Value[]) => unknown> = {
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
  CORREL: (a, b) => library.CORREL(...paired(a, b)),
  SLOPE: (a, b) => library.SLOPE(...paired(a, b)),
  INTERCEPT: (a, b) => library.INTERCEPT(...paired(a, b)),
  INDEX: (cells, place) => list(cells)[Math.trunc(numbers([place])[0]) - 1] ?? fail("#N/A"),
  MATCH: match,
  LOOKUP: (wanted, cells, results = cells) => list(results)[match(wanted, cells) - 1],
  XLOOKUP: (wanted, cells, results) => list(results)[match(wanted, cells, 0) - 1],
  IRR: (cells, guess = 0.1) => {
    const flows = numbers([cells]);
    return root(library.IRR(flows, guess), (rate) => Number(library.NPV(rate, flows)), sum(flows.map(Math.abs)));
  },
};

const single = (value: Value) => (Array.isArray(value) ? fail("#VALUE!") : value);

/** Functions that work out only the arguments that they need. */
const LAZY: Record<string, (...args: Lazy[]) => Value> = {
  IF: (test, yes, no = () => false) => {
    const condition = test();
    if (!Array.isArray(condition)) return truth(condition) ? yes() : no();
    return each((cell, a, b) => (truth(cell) ? a : b))(condition, yes(), no());
  },
  IFS: (...args) => args.find((_, index) => index % 2 === 1 && truth(single(args[index - 1]())))?.() ?? fail("#N/A"),
  SWITCH: (subject, ...args) => {
    const value = single(subject());
    const found = args.find((_, index) => index % 2 === 1 && compare(value, single(args[index - 1]())) === 0);
    return (found ?? (args.length % 2 ? args[args.length - 1] : fail("#N/A")))();
  },
  CHOOSE: (place, ...args) => args[Math.trunc(number(single(place()))) - 1]?.() ?? fail("#VALUE!"),
  IFERROR: (attempt, otherwise) => {
    try {
      return attempt();
    } catch (error) {
      if (error instanceof Failure) return otherwise();
      throw error;
    }
  },
};

const wrap = <F>(table: Record<string, F>, adapt: (apply: F) => unknown) =>
  Object.fromEntries(Object.entries(table).map(([name, apply]) => [name, adapt(apply)]));

export const FUNCTIONS = {
  ...wrap(NUMERIC, (apply) => each((...args) => apply(...args.map(number)))),
  ...wrap(SCALAR, each),
  ...wrap(
    AGGREGATE,
    (apply) =>
      (...args: Value[]) =>
        sound(apply(numbers(args))),
  ),
  ...wrap(
    COLUMNAR,
    (apply) =>
      (...args: Value[]) =>
        sound(apply(...args)),
  ),
  ...LAZY,
};
