/** What the server says of an answer's prose. renderers/answer/live.py makes it. */
import type { Json } from "../bridge";
import type { Model } from "../engine/figures";
import type { Tree } from "../engine/tree";
import type { Scalar, Value } from "../engine/values";

export interface LiveFigure {
  tree: Tree;
  /** The columns of tables that it uses. */
  columns: Record<string, Model>;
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

export type Figure = { text: string; formula: string; inMaths: boolean; live: LiveFigure | null };
/** A citation's place in the prose. `cites` is its footnote's number. */
export type Cite = { cites: number; quote: string };
export type Piece = string | Figure | Cite;
export type Footnote = { number: number; key: string; file: string; place: string; quotes: string[] };

/** Each widget's saved state, by its id. */
export type States = Record<string, Json | undefined>;

export interface Answer {
  language: string;
  models: Record<string, Model & { widget: string }>;
  doubts: string[];
  queries: string[];
  citations: Footnote[];
  /** The error's code, if the answer was cut short. */
  ended: string;
}

const shape = (value: unknown): string => (Array.isArray(value) ? `${[...new Set(value.map(shape))]}[]` : typeof value);

/** The starting values, with those that the person has set. A saved value of another kind is passed over. */
export function inputsOf<V extends Value>(starting: Record<string, V>, state: Json | undefined): Record<string, V> {
  const set = (state?.inputs ?? {}) as Record<string, V>;
  const fits = (name: string) => Object.hasOwn(set, name) && shape(set[name]) === shape(starting[name]);
  return Object.fromEntries(Object.entries(starting).map(([name, value]) => [name, fits(name) ? set[name] : value]));
}

export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The widgets whose controls are not where they started. */
export const movedIn = (models: Answer["models"], states: States) =>
  Object.values(models).flatMap(({ widget, values }) =>
    isSame(inputsOf(values, states[widget]), values) ? [] : widget,
  );
