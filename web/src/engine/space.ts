/** A drawing's names, each of which has a value at every point of the ranges that it reads. */
import { attempt, type Compiled, type Names } from "./tree";
import { Failure, fail, must, number, type Scalar, tidy, type Value } from "./values";

/** Formulas and ranges are given by their places. `along` are the ranges that something reads. */
export interface Layout {
  ranges: { name: string; along: number[]; start: number; to: number; step?: number }[];
  /** PREV finds a name one step `back` along that range, and SUM runs over the range that it `gathers`. */
  names: Record<string, { formula: number; along: number[]; back?: number; gathers?: number } | undefined>;
}

export const MAX_POINTS = 2001;
/** Of a range with no step. Time has more, so that it plays smoothly. */
const SMOOTH_POINTS = 401;
const SMOOTH_FRAMES = 1201;
/** The values of one name that are remembered. One that PREV reads would take long to work out again. */
const [KEPT, KEPT_FOR_PREV] = [20_000, 1_000_000];

type Known = Map<number, Value | Failure>;

export class Space {
  readonly start: Position;
  readonly known = new Map<string, Known>();
  readonly ranges: Map<string, number>;

  constructor(
    readonly layout: Layout,
    readonly formulas: Compiled[],
    readonly outside: Pick<Names, "read">,
  ) {
    this.ranges = new Map(layout.ranges.map(({ name }, at) => [name, at]));
    this.start = new Position(
      this,
      layout.ranges.map(() => 0),
    );
  }
}

/** One point of each range. */
export class Position implements Names {
  constructor(
    private readonly space: Space,
    readonly at: number[],
  ) {}

  with(range: number, place: number): Position {
    const at = this.at.slice();
    at[range] = place;
    return new Position(this.space, at);
  }

  /** This position at each point of a range. */
  across(range: number): Position[] {
    return this.points(range).map((_, place) => this.with(range, place));
  }

  formula(index: number): Value | Failure {
    return attempt(this.space.formulas[index], this);
  }

  points(range: number): number[] {
    const { name, along, start, to, step } = this.space.layout.ranges[range];
    return this.remembered(name, along, KEPT, () => {
      const end = (index: number) => number(must(this.formula(index)) as Scalar);
      const [first, last] = [end(start), end(to)];
      const smooth = name === "t" ? SMOOTH_FRAMES : SMOOTH_POINTS;
      const gap = step === undefined ? (last - first) / (smooth - 1) : end(step);
      const count = step === undefined ? smooth : Math.floor(tidy((last - first) / gap)) + 1;
      if (!(count <= MAX_POINTS)) fail("#SPILL!");
      return Array.from({ length: count }, (_, place) => tidy(Number((first + place * gap).toFixed(14))));
    }) as number[];
  }

  read(name: string): Value {
    const { layout, ranges, formulas, outside } = this.space;
    const own = Object.hasOwn(layout.names, name) ? layout.names[name] : undefined;
    if (own)
      return this.remembered(name, own.along, own.back === undefined ? KEPT : KEPT_FOR_PREV, formulas[own.formula]);
    const range = ranges.get(name);
    return range === undefined ? outside.read(name) : (this.points(range)[this.at[range]] ?? fail("#N/A"));
  }

  column(name: string): Value {
    const range = this.space.layout.names[name]?.gathers ?? this.space.ranges.get(name) ?? fail("#N/A");
    return this.across(range).flatMap((position) => position.read(name));
  }

  /** Earlier steps are worked out from the first that is not known, since a recursion would go too deep. */
  previous(name: string): Value | undefined {
    const { back = 0, along } = this.space.layout.names[name] ?? fail("#N/A");
    const last = this.at[back] - 1;
    if (last < 0) return undefined;
    let first = last;
    while (first > 0 && !this.space.known.get(name)?.has(this.with(back, first).key(along))) first--;
    for (; first < last; first++) attempt((names) => names.read(name), this.with(back, first));
    return this.with(back, last).read(name);
  }

  private key(along: number[]): number {
    let key = 0;
    for (const range of along) key = key * MAX_POINTS + this.at[range];
    return key;
  }

  private remembered(name: string, along: number[], most: number, formula: Compiled): Value {
    let known = this.space.known.get(name);
    if (!known || known.size > most) {
      known = new Map();
      this.space.known.set(name, known);
    }
    const key = this.key(along);
    let value = known.get(key);
    if (value === undefined) {
      known.set(key, new Failure("#REF!"));
      value = attempt(formula, this);
      known.set(key, value);
    }
    return must(value);
  }
}
