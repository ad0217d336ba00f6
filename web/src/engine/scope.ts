/** A spec's formulas at one setting of its controls. The widget and the server's check share this. */
import { breakAtPoles, spread } from "./curves";
import { type Layout, Space } from "./space";
import { attempt, type Compiled, compile, type Names, type Tree } from "./tree";
import { Failure, fail, must, orElse, type Scalar, tidy, type Value } from "./values";

/** A plot or a schedule. Each formula is given by its place in the code. */
export interface Sweep {
  /** What formulas call the running value. */
  name: string;
  start: number;
  to: number;
  step: number;
  series: { name: string; formula: number }[];
  /** A table's own columns, whose rows stand in for a range. */
  given?: string[];
}

export interface Code {
  /** The names of the first formulas. */
  outputs: string[];
  formulas: Tree[];
  constants: Record<string, Value>;
  plot?: Sweep;
  schedule?: Sweep;
  /** The most rows of a schedule. */
  limit: number;
  /** With scenarios: how many there are, and the names that differ between them. */
  scenarios?: { count: number; names: string[] };
  /** A drawing's ranges, in place of a plot and a schedule. */
  space?: Layout;
}

export type Result = Value | Failure;
/** A value that has failed elsewhere arrives as JSON, in which it is a plain object. */
export type Values = Record<string, Value | Failure>;
export type Row = (Scalar | Failure)[];

const compiled = new WeakMap<Code, Compiled[]>();

const hasFailed = (value: unknown) => typeof value === "object" && value !== null && "error" in value;

function revived(value: Value | Failure): Result {
  const failed = Array.isArray(value) ? (value as unknown[]).find(hasFailed) : hasFailed(value) && value;
  return failed ? new Failure((failed as Failure).error) : value;
}

/** A list of one, such as the column of a single row, is that value. */
export const single = (result: Result) => (Array.isArray(result) && result.length === 1 ? result[0] : result);

/** One scope for each scenario. An input that differs between them has a list of values. */
export function scopesOf(code: Code, values: Values): Scope[] {
  const { count, names } = code.scenarios ?? { count: 1, names: [] };
  return Array.from({ length: count }, (_, at) => {
    const numbered =
      code.scenarios && !Object.hasOwn(values, "scenario") && names.includes("scenario") ? { scenario: at + 1 } : {};
    const own = names
      .filter((name) => Array.isArray(values[name]))
      .map((name) => [name, (values[name] as Scalar[])[at]]);
    return new Scope(code, { ...numbered, ...values, ...Object.fromEntries(own) });
  });
}

export class Scope implements Names {
  readonly formulas: Compiled[];
  private readonly known: Map<string, Result>;
  readonly space?: Space;
  private table?: Rows;

  constructor(
    private readonly code: Code,
    values: Values,
  ) {
    this.known = new Map(
      Object.entries({ ...code.constants, ...values }).map(([name, value]) => [name, revived(value)]),
    );
    this.formulas = compiled.get(code) ?? code.formulas.map(compile);
    compiled.set(code, this.formulas);
    this.space = code.space && new Space(code.space, this.formulas, this);
  }

  formula(index: number): Result {
    const name = this.code.outputs[index];
    return single(attempt(name === undefined ? this.formulas[index] : () => this.read(name), this));
  }

  /** What another block gets under this name. */
  value(name: string): Result {
    const found = attempt(() => this.read(name), this);
    return this.code.outputs.includes(name) ? single(found) : found;
  }

  /** A schedule's rows, the running value first, up to the limit. */
  schedule(): { rows: Row[]; cut: boolean } | Failure {
    return orElse<{ rows: Row[]; cut: boolean } | Failure>(
      () => ({ rows: this.rows().all(), cut: this.rows().isCut }),
      (failure) => failure,
    );
  }

  /** A plot's points, `x` first: both ends, and about `most` round values between them. */
  plot(most: number): Row[] | Failure {
    const sweep = this.code.plot as Sweep;
    const at = (xs: number[]) => new Rows(this, sweep, xs).all();
    return orElse<Row[] | Failure>(
      () => breakAtPoles(at(spread(this.end(sweep.start), this.end(sweep.to), most)), (x) => at([x])[0]),
      (failure) => failure,
    );
  }

  read(name: string): Value {
    let value = this.known.get(name);
    if (value === undefined && !this.known.has(name)) {
      const index = this.code.outputs.indexOf(name);
      if (index < 0 || this.code.space?.names[name]) return this.column(name);
      this.known.set(name, new Failure("#REF!")); // what a formula finds if it leads back to itself
      value = attempt(this.formulas[index], this);
      this.known.set(name, value);
    }
    return must(value as Result);
  }

  column(name: string): Value {
    if (this.space) return this.space.start.column(name);
    return this.code.schedule && this.rows().has(name) ? this.rows().column(name) : fail("#N/A");
  }

  previous(): never {
    return fail("#N/A");
  }

  private end(index: number): number {
    const value = must(this.formula(index));
    return typeof value === "number" ? value : fail("#VALUE!");
  }

  private rows(): Rows {
    const sweep = this.code.schedule as Sweep;
    this.table ??= sweep.given ? new Rows(this, sweep, this.read(sweep.given[0]) as Scalar[]) : this.stepped(sweep);
    return this.table;
  }

  private stepped(sweep: Sweep): Rows {
    const [start, to, step] = [sweep.start, sweep.to, sweep.step].map((index) => this.end(index));
    const count = step === 0 ? Number.POSITIVE_INFINITY : Math.max(0, Math.floor(tidy((to - start) / step)) + 1);
    const xs = Array.from({ length: Math.min(count, this.code.limit) }, (_, at) => tidy(start + at * step));
    return new Rows(this, sweep, xs, count > this.code.limit);
  }
}

type Column = { cells: Row; formula?: Compiled; busy?: boolean; whole?: Scalar[] };

/** The cells of a sweep. Each column is worked out from the top, as far as it is needed. */
class Rows implements Names {
  private readonly columns = new Map<string, Column>();
  private row = 0;

  constructor(
    private readonly scope: Scope,
    private readonly sweep: Sweep,
    private readonly xs: Scalar[],
    readonly isCut = false,
  ) {
    for (const name of sweep.given ?? []) this.columns.set(name, { cells: scope.read(name) as Scalar[] });
    this.columns.set(sweep.name, { cells: xs });
    for (const { name, formula } of sweep.series)
      this.columns.set(name, { cells: [], formula: scope.formulas[formula] });
  }

  has(name: string): boolean {
    return this.columns.has(name);
  }

  all(): Row[] {
    const columns = this.sweep.series.map(({ name }) => this.columns.get(name) as Column);
    return this.xs.map((x, row) => [x, ...columns.map((column) => this.cell(column, row))]);
  }

  read(name: string): Value {
    const column = this.columns.get(name);
    return column ? must(this.cell(column, this.row)) : this.scope.read(name);
  }

  previous(name: string): Value | undefined {
    return this.row ? must(this.cell(this.columns.get(name) ?? fail("#N/A"), this.row - 1)) : undefined;
  }

  column(name: string): Value {
    const column = this.columns.get(name);
    if (!column) return this.scope.column(name); // a curve may use a column of the schedule
    if (this.isCut) fail("#SPILL!");
    column.whole ??= this.xs.map((_, row) => must(this.cell(column, row)));
    return column.whole;
  }

  private cell(column: Column, row: number): Scalar | Failure {
    if (row < column.cells.length) return column.cells[row];
    if (column.busy) return new Failure("#REF!");
    const outer = this.row;
    column.busy = true;
    while (column.cells.length <= row) {
      this.row = column.cells.length;
      const result = single(attempt(column.formula as Compiled, this));
      column.cells.push(Array.isArray(result) ? new Failure("#VALUE!") : result);
    }
    column.busy = false;
    this.row = outer;
    return column.cells[row];
  }
}
