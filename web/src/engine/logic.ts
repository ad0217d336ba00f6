/** Comparisons, text and choices. */
import { timeOf } from "./times";
import { compare, each, fail, number, orElse, type Scalar, text, truth, type Value } from "./values";

const MAX_TEXT = 2000;

const join = (parts: Scalar[]) => {
  const joined = parts.map(text).join("");
  return joined.length > MAX_TEXT ? fail("#VALUE!") : joined;
};

/** Any text is more than any number, so a cell of text such as "8:15" would come after every time. */
const isTimeText = (a: Scalar, b: Scalar) => typeof a === "string" && typeof b === "number" && timeOf(a) !== undefined;
const order = (a: Scalar, b: Scalar) => (isTimeText(a, b) || isTimeText(b, a) ? fail("#VALUE!") : compare(a, b));

const letters = (value: Scalar) => [...text(value)];
const counted = (value: Scalar, least = 0) => (number(value) < least ? fail("#VALUE!") : Math.trunc(number(value)));
const middle = (value: Scalar, place: Scalar, count: Scalar) =>
  letters(value)
    .slice(counted(place, 1) - 1)
    .slice(0, counted(count))
    .join("");

export const SCALAR: Record<string, (...args: Scalar[]) => unknown> = {
  "=": (a, b) => order(a, b) === 0,
  "<>": (a, b) => order(a, b) !== 0,
  "<": (a, b) => order(a, b) < 0,
  "<=": (a, b) => order(a, b) <= 0,
  ">": (a, b) => order(a, b) > 0,
  ">=": (a, b) => order(a, b) >= 0,
  "&": (...parts) => join(parts),
  CONCATENATE: (...parts) => join(parts),
  LEN: (value) => letters(value).length,
  LEFT: (value, count = 1) => middle(value, 1, count),
  RIGHT: (value, count = 1) => middle(value, Math.max(1, letters(value).length - counted(count) + 1), count),
  MID: middle,
  NOT: (value) => !truth(value),
};

const single = (value: Value) => (Array.isArray(value) ? fail("#VALUE!") : value);

/** Functions that work out only the arguments that they need. */
export const LAZY: Record<string, (...args: (() => Value)[]) => Value> = {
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
  IFERROR: orElse,
};
