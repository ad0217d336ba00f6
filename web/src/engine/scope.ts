/** Runs the JavaScript that the server made from a spec's formulas. The widget and the server's check share this. */
import { FUNCTIONS } from "./functions";
import { Failure, fail, orElse, type Scalar, tidy, type Value } from "./values";

/** `outputs` names the first formulas. */
export interface Code {
  outputs: string[];
  formulas: ((read: (name: string) => Value, functions: typeof FUNCTIONS) => Value)[];
}

export type Result = Scalar | Failure;

/** A plot or a schedule, as the places of its formulas in the code. */
export interface Sweep {
  start: number;
  to: number;
  series: { formula: number }[];
}

export class Scope {
  private readonly known: Map<string, Value | Failure>;

  constructor(
    private readonly code: Code,
    values: Record<string, Value>,
  ) {
    this.known = new Map(Object.entries(values));
  }

  /** One formula's result, at this `x` if it has a running variable. */
  formula(index: number, x?: number): Result {
    const result = this.attempt(index, x === undefined ? this.read : (name) => (name === "x" ? x : this.read(name)));
    if (!Array.isArray(result)) return result;
    return result.length === 1 ? result[0] : new Failure("#VALUE!");
  }

  /** A schedule's rows, `x` first: one for each whole step, up to `limit`. */
  schedule(sweep: Sweep, limit: number): { rows: Result[][]; cut: boolean } | Failure {
    const ends = this.ends(sweep);
    if (ends instanceof Failure) return ends;
    const count = Math.max(0, Math.floor(tidy(ends[1] - ends[0])) + 1);
    const xs = Array.from({ length: Math.min(count, limit) }, (_, step) => ends[0] + step);
    return { rows: this.rows(sweep, xs), cut: count > limit };
  }

  /** A plot's points, `x` first: both ends, and up to `most` round values between them. */
  plot(sweep: Sweep, most: number): Result[][] | Failure {
    const ends = this.ends(sweep);
    if (ends instanceof Failure) return ends;
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    if (low === high) return this.rows(sweep, [low]);
    const rough = (high - low) / most;
    const fine = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough) ?? rough;
    const step = high - low >= 24 && ends.every(Number.isInteger) ? Math.max(1, fine) : fine;
    const between = Array.from({ length: most + 1 }, (_, index) => tidy((Math.floor(low / step) + index) * step));
    return this.rows(sweep, [low, ...between.filter((x) => x > low && x < high), high]);
  }

  private ends({ start, to }: Sweep): number[] | Failure {
    const ends = [this.formula(start), this.formula(to)];
    const unfit = ends.find((end) => typeof end !== "number");
    return unfit === undefined ? (ends as number[]) : unfit instanceof Failure ? unfit : new Failure("#VALUE!");
  }

  private rows(sweep: Sweep, xs: number[]): Result[][] {
    return xs.map((x) => [x, ...sweep.series.map(({ formula }) => this.formula(formula, x))]);
  }

  private readonly read = (name: string): Value => {
    if (!this.known.has(name)) {
      const index = this.code.outputs.indexOf(name);
      this.known.set(name, index < 0 ? fail("#N/A") : this.attempt(index, this.read));
    }
    const value = this.known.get(name) as Value | Failure;
    if (value instanceof Failure) throw value;
    return value;
  };

  private attempt(index: number, read: (name: string) => Value): Value | Failure {
    return orElse<Value | Failure>(
      () => this.code.formulas[index](read, FUNCTIONS),
      (failure) => failure,
    );
  }
}
