/** What a formula works with, and how it fails. */

export type Scalar = number | string | boolean | null;
export type Value = Scalar | Scalar[];
export type Numeric = (...args: number[]) => unknown;
export type Fault = "#DIV/0!" | "#NUM!" | "#VALUE!" | "#N/A" | "#REF!" | "#SPILL!";

/** A spreadsheet error. It is thrown inside a formula, and returned from one. */
export class Failure {
  constructor(readonly error: Fault) {}
}

export function fail(error: Fault): never {
  throw new Failure(error);
}

export function must<T>(result: T | Failure): T {
  if (typeof result === "object" && result instanceof Failure) throw result; // QuickJS is slow at instanceof
  return result;
}

export const need = (holds: boolean) => holds || fail("#NUM!");
export const divide = (a: number, b: number) => (b === 0 ? fail("#DIV/0!") : a / b);

export function orElse<T>(attempt: () => T, otherwise: (failure: Failure) => T): T {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Failure) return otherwise(error);
    throw error;
  }
}

/** A spreadsheet keeps 15 digits, which is why 0.1+0.2 equals 0.3 in one. */
export const tidy = (value: number) => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));

const WRITTEN_NUMBER = /^([+-]?)\p{Sc}?((?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?) ?(%?)$/iu;

/** Text such as `10%`, `$1,200` or `(300)`, as a spreadsheet reads it. */
export function numberIn(written: string): number | undefined {
  const signed = written.trim().replace(/^\((.*)\)$/, "-$1");
  const [isNumber, sign, digits, percent] = WRITTEN_NUMBER.exec(signed) ?? [];
  return isNumber ? Number(sign + digits.replaceAll(",", "")) / (percent ? 100 : 1) : undefined;
}

export function number(value: Scalar): number {
  const converted = typeof value === "string" ? numberIn(value) : Number(value);
  return converted === undefined || Number.isNaN(converted) ? fail("#VALUE!") : converted;
}

export function text(value: Scalar): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return String(typeof value === "number" ? tidy(value) : (value ?? ""));
}

export const truth = (value: Scalar) => (typeof value === "string" ? fail("#VALUE!") : Boolean(value));

/** No NaN, infinity or library error gets past a function. */
export function sound(result: unknown): Scalar {
  if (typeof result === "number") return Number.isFinite(result) ? result + 0 : fail("#NUM!");
  if (result instanceof Error)
    fail(["#DIV/0!", "#VALUE!", "#N/A"].includes(result.message) ? (result.message as Fault) : "#NUM!");
  return result === undefined ? fail("#N/A") : (result as Scalar);
}

/** A sum in which two all but equal numbers cancel exactly, as in a spreadsheet. */
export const add = (a: number, b: number) => (Math.abs(a + b) < Math.abs(a) * 2 ** -48 ? 0 : a + b);

const emptyLike = (value: Scalar) => (typeof value === "string" ? "" : typeof value === "boolean" ? false : 0);

/** Numbers come before text, and text before logical values. Case does not matter. A blank equals "", 0 and FALSE. */
export function compare(a: Scalar, b: Scalar): number {
  if (a === null || b === null) return compare(a ?? emptyLike(b), b ?? emptyLike(a));
  if (typeof a === "number" && typeof b === "number") return Math.sign(add(a, -b));
  const rank = (value: Scalar) => ["number", "string", "boolean"].indexOf(typeof value);
  const [left, right] = [text(a).toLowerCase(), text(b).toLowerCase()];
  return rank(a) - rank(b) || (left < right ? -1 : left > right ? 1 : 0);
}

/** Applies a function of single values down whole columns. A blank cell gives a blank. */
export function each(apply: (...args: Scalar[]) => unknown): (...args: Value[]) => Value {
  return (...args) => {
    const column = args.find(Array.isArray);
    if (!column) return sound(apply(...(args as Scalar[])));
    if (args.some((arg) => Array.isArray(arg) && arg.length !== column.length)) fail("#N/A");
    return column.map((_, row) => {
      const cells = args.map((arg) => (Array.isArray(arg) ? arg[row] : arg));
      return cells.includes(null) ? null : sound(apply(...cells));
    });
  };
}

/** Text and blanks are passed over, but a column of text or ticks alone is an error: its largest value is not 0. */
function numbersOf(column: Scalar[]): number[] {
  const found = column.filter((cell) => typeof cell === "number");
  return found.length === 0 && column.some((cell) => cell !== null && cell !== "") ? fail("#VALUE!") : found;
}

export const numbers = (args: Value[]): number[] =>
  args.flatMap((arg) => (Array.isArray(arg) ? numbersOf(arg) : number(arg)));

export const list = (value: Value) => (Array.isArray(value) ? value : [value]);
