/** What the server says of an answer, so that it can follow its controls. renderers/answer/live.py makes it. */
import type { Json } from "../bridge";
import type { Layout } from "../engine/rows";
import type { Code, Values } from "../engine/scope";
import type { Layout as StatementLayout } from "../engine/statement";
import type { Scalar } from "../engine/values";

/** By the name that a formula uses: a block of the answer, and the name there. */
export type Links = Record<string, [block: string, name: string]>;
export type Table = { columns: string[]; rows: Scalar[][] };

/** The nodes of one block that a browser can work out. */
export interface Model {
  /** The id of its widget. */
  widget: string;
  /** Their starting values. */
  inputs: Json;
  /** What it has read from queries and from other blocks. */
  held: Json;
  links: Links;
  code?: Code | null;
  /** A calculator's rows. */
  layout?: Layout & { columns: string[] };
  /** A table's. The first `width` columns are typed, or else come `from` one of the held values. */
  table?: {
    from: string | null;
    columns: string[];
    names: string[];
    width: number;
    days: number[];
    marks?: number[];
    statement?: StatementLayout;
  };
  /** Its inputs that a query reads. */
  asks: string[];
  /** The blocks whose inputs reach it through a query. */
  waits: string[];
}

export interface LiveFigure {
  code: Code;
  held: Values;
  links: Links;
  unit: string;
  digits: number | null;
  /** It is an input, which is shown without rounding. */
  given: boolean;
  /** The sentence has the unit already. */
  bare: boolean;
  /** It is a year. */
  plain: boolean;
  joint: string;
  labels: [Scalar, string][];
}

type Worked = { text: string; live: LiveFigure | null };
/** `at` is its place among the answer's figures. */
export type Figure = Worked & { at: number; formula: string; inMaths: boolean; waits: string[] };
/** A citation's place in the prose. `cites` is its footnote's number. */
export type Cite = { cites: number; quote: string };
export type Piece = string | Figure | Cite;
export type Footnote = { number: number; key: string; file: string; place: string; quotes: string[] };

/** By a block's name, and then by an input's. */
export type Inputs = Record<string, Json>;
/** Each widget's saved state, by its id. */
export type States = Record<string, Json | undefined>;

/** How the answer differs from its first showing, once its queries have run at other values. */
export interface Reply {
  views: Record<string, Json | undefined>;
  held: Record<string, Json | undefined>;
  figures: Record<number, Worked | undefined>;
  /** Says that a source had changed. */
  note: string;
}

export interface Graph {
  language: string;
  models: Record<string, Model>;
  /** What was worked out in advance, for a reader who cannot run queries. The first is where the person left it. */
  carried?: { inputs: Inputs; reply: Reply }[];
  /** Those that follow it, for a client whose own prose cannot change. */
  sentences?: (string | Figure)[][];
}

export interface Answer extends Graph {
  doubts: string[];
  /** The person's own, which only their page is given. */
  notes?: string[];
  queries: string[];
  citations: Footnote[];
  /** The error's code, if the answer was cut short. */
  ended: string;
}

/** What a frame is told of the rest of its answer. */
export interface Patch {
  /** Fields that replace those of its view. */
  view: Json;
  /** Where its own inputs stood for the results that it has, if a query reads them. */
  settled: Json;
  isWaiting: boolean;
  failure: string;
  /** Where no query can run: the values that each such input may take, and the one to which it goes back. */
  offers?: Record<string, { values: unknown[]; rest: unknown }>;
}

const shape = (value: unknown): string => (Array.isArray(value) ? `${[...new Set(value.map(shape))]}[]` : typeof value);
const isRows = (value: unknown) => Array.isArray(value) && value.every(Array.isArray);

/** The starting values, with those that the person has set. A saved value of another kind is passed over. */
export function inputsOf<V>(starting: Record<string, V>, state: Json | undefined): Record<string, V> {
  const set = { narrowed: state?.narrowed, rows: state?.rows, ...(state?.inputs as Json) } as Record<string, V>;
  const fits = (name: string) =>
    Object.hasOwn(set, name) &&
    set[name] !== null &&
    (isRows(starting[name]) ? isRows(set[name]) : shape(set[name]) === shape(starting[name]));
  return Object.fromEntries(Object.entries(starting).map(([name, value]) => [name, fits(name) ? set[name] : value]));
}

/** A widget's state with these inputs, and no others. */
export const withInputs = ({ narrowed, rows, ...state }: Json = {}, inputs: Json = {}) => ({ ...state, inputs });

const inOrder = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const isSame = (a: unknown, b: unknown) => a === b || JSON.stringify(a, inOrder) === JSON.stringify(b, inOrder);
