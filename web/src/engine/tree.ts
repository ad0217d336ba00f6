/** Turns a formula, as the server parsed it, into a function. A formula is data, so nothing is ever evaluated as code. */
import { FUNCTIONS, OF_NUMBERS } from "./functions";
import { LAZY } from "./logic";
import { each, Failure, type Scalar, sound, type Value } from "./values";

/** A constant, a name, or a function with its arguments. The cases in `step` are the forms that are no function. */
export type Tree = number | boolean | string | [string, ...Tree[]];

/** Where a formula finds its names. */
export interface Names {
  read(name: string): Value;
  /** All rows of a name that has one value in each. */
  column(name: string): Value;
  /** Its value in the row before, or undefined in the first row. */
  previous(name: string): Value | undefined;
}

export type Compiled = (names: Names) => Value;

export function attempt(formula: Compiled, names: Names): Value | Failure {
  try {
    return formula(names);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

const functions = FUNCTIONS as unknown as Record<string, (...args: unknown[]) => Value>;

/** Whether it takes whole columns and nothing else, so that it comes to the same in every row. */
function isOfColumns(tree: Tree): boolean {
  const reads = (one: Tree): string[] => {
    if (!Array.isArray(one)) return typeof one === "string" ? ["name"] : [];
    return ["column", "PREV"].includes(one[0]) ? [one[0]] : one[0] === "text" ? [] : one.slice(1).flatMap(reads);
  };
  const found = reads(tree);
  return found.length > 0 && found.every((one) => one === "column");
}

/** A share such as `x/SUM(x)` sums its column once, not once in each row. */
export function compile(tree: Tree): Compiled {
  const formula = step(tree);
  if (!isOfColumns(tree)) return formula;
  const known = new WeakMap<Names, Value>();
  return (names) => {
    if (!known.has(names)) known.set(names, formula(names));
    return known.get(names) as Value;
  };
}

function step(tree: Tree): Compiled {
  if (typeof tree === "string") return (names) => names.read(tree);
  if (!Array.isArray(tree)) return () => tree;
  const [head, ...rest] = tree;
  const word = String(rest[0]);
  const parts = rest.map(compile);
  switch (head) {
    case "text":
      return () => word;
    case "list":
      return (names) => parts.flatMap((part) => part(names));
    case "column":
      return (names) => names.column(word);
    case "PREV":
      return (names) => {
        const before = names.previous(word);
        return before === undefined ? (parts[1]?.(names) ?? null) : before;
      };
    case "each": {
      const rowByRow = each((...cells: Scalar[]) => functions[word](...cells));
      return (names) => rowByRow(...parts.slice(1).map((part) => part(names)));
    }
  }
  return head in LAZY ? lazy(head, parts) : call(head, parts);
}

function lazy(name: string, parts: Compiled[]): Compiled {
  const apply = functions[name];
  if (name !== "IF" || parts.length < 3) return (names) => apply(...parts.map((part) => () => part(names)));
  const [test, ...ways] = parts;
  return (names) => {
    const condition = test(names);
    if (typeof condition === "boolean") return ways[condition ? 0 : 1](names);
    return apply(() => condition, ...ways.map((way) => () => way(names)));
  };
}

/** Plain numbers skip the general path, and one or two of them need no list. */
function call(name: string, parts: Compiled[]): Compiled {
  const [apply, direct, [left, right]] = [functions[name], OF_NUMBERS[name], parts];
  if (direct && parts.length === 1)
    return (names) => {
      const a = left(names);
      return typeof a === "number" ? sound(direct(a)) : apply(a);
    };
  if (direct && parts.length === 2)
    return (names) => {
      const a = left(names);
      const b = right(names);
      return typeof a === "number" && typeof b === "number" ? sound(direct(a, b)) : apply(a, b);
    };
  return (names) => {
    const args = parts.map((part) => part(names));
    return direct && args.every((arg) => typeof arg === "number") ? sound(direct(...args)) : apply(...args);
  };
}
