/** Every operator and function that a formula may use, each given its arguments in the shape that it takes. */
import { DATEDIF, DAYS, WORKING_DAYS } from "./dates";
import { DISTRIBUTIONS } from "./distributions";
import { FINANCE } from "./finance";
import { AGGREGATE, COLUMNAR } from "./lists";
import { LAZY, SCALAR } from "./logic";
import { NUMERIC } from "./maths";
import { TEXT } from "./patterns";
import { SEQUENCES } from "./sequences";
import { TESTS } from "./significance";
import { TIMES } from "./times";
import { each, type Numeric, number, numbers, sound, type Value } from "./values";

const wrap = <F>(table: Record<string, F>, adapt: (apply: F) => unknown) =>
  Object.fromEntries(Object.entries(table).map(([name, apply]) => [name, adapt(apply)]));

const CONVERTING = { ...NUMERIC, ...DISTRIBUTIONS, ...FINANCE, ...DAYS };

/** What a function does with plain numbers, which need no shaping. A schedule spends most of its time on these. */
export const OF_NUMBERS: Record<string, Numeric | undefined> = {
  ...CONVERTING,
  ...SCALAR,
  MAX: Math.max,
  MIN: Math.min,
};

export const FUNCTIONS = {
  ...wrap(CONVERTING, (apply) => each((...args) => apply(...args.map(number)))),
  ...wrap({ ...SCALAR, ...TIMES, DATEDIF, TEXT }, each),
  ...wrap(
    AGGREGATE,
    (apply) =>
      (...args: Value[]) =>
        sound(apply(numbers(args))),
  ),
  ...wrap(
    { ...COLUMNAR, ...TESTS, ...WORKING_DAYS },
    (apply) =>
      (...args: Value[]) =>
        sound(apply(...args)),
  ),
  ...LAZY,
  ...SEQUENCES,
  INDEX: (cells: Value, place: Value) => each((at) => COLUMNAR.INDEX(cells, at))(place),
};
