/** The formulas of an answer's blocks at one setting of its inputs. Each block is worked out when it is first read. */
import type { Json } from "../bridge";
import { serialOf } from "../engine/dates";
import { cellOf, tabulated } from "../engine/rows";
import { type Code, type Result, Scope, scopesOf, single, type Values } from "../engine/scope";
import { statement } from "../engine/statement";
import { Failure, type Scalar } from "../engine/values";
import type { Inputs, Links, Model, Reply, Table } from "./answer";

/** The name by which a block's rows are read. */
const ROWS = "#table";

type Block = { read(name: string): Result | Table; view: Json };

export class Blocks {
  private readonly known = new Map<string, Block>();

  constructor(
    private readonly models: Record<string, Model>,
    private readonly inputs: Inputs,
    private readonly reply?: Reply,
  ) {}

  /** The fields of a block's view that differ from its first. */
  view(name: string): Json {
    return { ...this.reply?.views[name], ...this.block(name).view };
  }

  linked(links: Links): Values {
    const values = Object.entries(links).map(([own, [block, name]]) => [own, this.block(block).read(name)]);
    return Object.fromEntries(values);
  }

  private block(name: string): Block {
    const block = this.known.get(name) ?? this.workOut(name, this.models[name]);
    this.known.set(name, block);
    return block;
  }

  private workOut(name: string, model: Model): Block {
    const linked = Object.entries(this.linked(model.links)).map(([own, value]) => {
      const isColumn = this.models[model.links[own][0]].table;
      return [own, isColumn ? single(value as Result) : value];
    });
    const held = { ...model.held, ...this.reply?.held[name], ...Object.fromEntries(linked) };
    if (model.table) return table(model.table, model.code, held, this.inputs[name].rows as Scalar[][]);
    if (model.code) return calculator(model, model.code, held, this.inputs[name] as Values);
    return { read: () => new Failure("#N/A"), view: { held } };
  }
}

function calculator({ layout }: Model, code: Code, held: Values, inputs: Values): Block {
  const values = { ...held, ...inputs };
  const scopes = scopesOf(code, values);
  const read = (name: string) => {
    if (name === ROWS && layout) return { columns: layout.columns, rows: tabulated(code, values, layout) };
    if (!code.scenarios?.names.includes(name)) return scopes[0].value(name);
    const each = scopes.map((scope) => scope.value(name));
    return each.find((value) => value instanceof Failure) ?? (each as Scalar[]);
  };
  return { read, view: { held } };
}

function table(shape: NonNullable<Model["table"]>, code: Model["code"], held: Json, typed: Scalar[][]): Block {
  const { from, columns, names, width, days, marks = [] } = shape;
  const given = from === null ? typed : picked(held[from] as Table, columns.slice(0, width));
  const summed = (cells: Scalar[][]) => shape.statement && statement(cells, shape.statement);
  let rows = summed(given)?.rows ?? given;
  let whole = given;
  const column = (at: number) =>
    rows.map((row) => (days.includes(at) ? (serialOf(String(row[at])) ?? null) : (row[at] ?? null)));
  let marked: [number, Scalar][] = [];
  if (code) {
    const values = Object.fromEntries(names.slice(0, width).map((name, at) => [name, column(at)]));
    const scope = new Scope(code, { ...(held as Values), ...values });
    const found = scope.schedule();
    const added = (row: number) =>
      names
        .slice(width)
        .map((_, at) => cellOf(found instanceof Failure ? found : found.rows[row][at + 1], days.includes(width + at)));
    whole = given.map((cells, row) => [...cells, ...added(row)]);
    marked = marks.map((place, at) => [place, numberOrNull(scope.formula(at))]);
  }
  const worked = summed(whole);
  rows = worked?.rows ?? whole;
  // Other blocks get the subtotals blank, so that none adds them again.
  const steps = rows.map((cells, row) => (worked?.statement.roles[row] ? [...cells].fill(null, 1) : cells));
  const read = (name: string) => (name === ROWS ? { columns, rows: steps } : column(names.indexOf(name)));
  return { read, view: { rows, marked, ...worked } };
}

function picked(source: Table, columns: string[]): Scalar[][] {
  const places = columns.map((heading) => source.columns.indexOf(heading));
  return source.rows.map((row) => places.map((at) => row[at] ?? null));
}

const numberOrNull = (value: Result) => (typeof value === "number" ? value : null);
