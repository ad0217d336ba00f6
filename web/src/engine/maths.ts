/** Operators and functions of numbers. Where formulajs is not Excel (rounding, MOD, ATAN2), the function is ours. */
import * as library from "@formulajs/formulajs";
import { add, divide, fail, type Numeric, need, tidy } from "./values";

const floor = (value: number) => Math.floor(tidy(value));
const ceil = (value: number) => Math.ceil(tidy(value));
const nearest = (value: number) => Math.round(tidy(value));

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

export const NUMERIC: Record<string, Numeric> = {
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
};
