/** Finds the value of one input at which a result meets a target. */

export interface Range {
  start: number;
  min: number;
  max: number;
  /** It counts things, so only whole values mean anything. */
  whole: boolean;
}

/** `exact` is false where the result steps over the target. */
export type Solution = { value: number; result: number; exact: boolean };

const NEAR_STEPS = 8;
const FAR_STEPS = 10;

/** The solution nearest to the start, or none. `at` gives NaN where the formulas have no answer. */
export function solve(at: (value: number) => number, target: number, range: Range): Solution | undefined {
  const { start, min, max, whole } = range;
  const gap = (value: number) => at(value) - target;
  const span = max - min || Math.abs(start) || 1;
  // Evenly across the slider, then ever further beyond it. A value that cannot be negative stays so.
  const near = Array.from({ length: NEAR_STEPS }, (_, step) => (span * (step + 1)) / NEAR_STEPS);
  const distances = [...near, ...Array.from({ length: FAR_STEPS }, (_, step) => span * 3 ** (step + 1))];
  const first = gap(start);
  if (first === 0) return { value: start, result: target, exact: true };
  const last: Record<number, [number, number]> = { 1: [start, first], [-1]: [start, first] };
  for (const distance of distances)
    for (const way of [1, -1]) {
      const floor = min < 0 ? Number.NEGATIVE_INFINITY : whole ? Math.min(min, 1) : 0;
      const wanted = Math.max(floor, whole ? Math.round(start + way * distance) : start + way * distance);
      if (wanted === last[way][0]) continue;
      const [before, here] = [last[way], edge(gap, last[way], [wanted, gap(wanted)], whole)];
      last[way] = [wanted, here[0] === wanted ? here[1] : Number.NaN];
      const found = before[1] * here[1] <= 0 && narrow(gap, before, here, whole);
      if (found)
        return {
          value: found[0],
          result: found[1] + target,
          exact: Math.abs(found[1]) <= 1e-7 * (Math.abs(target) || Math.abs(first) || 1),
        };
    }
  return undefined;
}

type Point = [value: number, gap: number];

/** Where the formulas stop having an answer, the last point before that. */
function edge(gap: (value: number) => number, good: Point, bad: Point, whole: boolean): Point {
  if (Number.isNaN(good[1]) || !Number.isNaN(bad[1])) return bad;
  let [reached, limit] = [good, bad[0]];
  for (let halving = 0; halving < 20 && reached[1] * good[1] > 0; halving++) {
    const middle = whole ? Math.round((reached[0] + limit) / 2) : (reached[0] + limit) / 2;
    if (middle === reached[0] || middle === limit) break;
    const found = gap(middle);
    if (Number.isNaN(found)) limit = middle;
    else reached = [middle, found];
  }
  return reached;
}

/** Secant steps and halvings by turns, so a smooth result takes few and no result takes many. Nothing, at a pole. */
function narrow(gap: (value: number) => number, from: Point, to: Point, whole: boolean): Point | undefined {
  let [a, b] = [from, to];
  const scale = Math.max(Math.abs(from[1]), Math.abs(to[1]));
  for (let round = 0; round < 60; round++) {
    const best = Math.min(Math.abs(a[1]), Math.abs(b[1]));
    // A result may rest at the target, as savings do at 0. Halving then finds where it first gets there.
    if (best > 0 && best <= scale * 1e-12) break;
    const secant = round % 3 !== 2 && b[1] !== 0 ? a[0] - (a[1] * (b[0] - a[0])) / (b[1] - a[1]) : (a[0] + b[0]) / 2;
    const [low, high] = [Math.min(a[0], b[0]), Math.max(a[0], b[0])];
    if (high - low <= (whole ? 1 : Math.abs(high) * 1e-10)) break;
    const value = whole ? Math.min(high - 1, Math.max(low + 1, Math.round(secant))) : secant;
    const point: Point = [value, gap(value)];
    if (Number.isNaN(point[1])) return undefined;
    if (point[1] * a[1] > 0) a = point;
    else b = point;
  }
  const nearest = Math.abs(a[1]) < Math.abs(b[1]) ? a : b;
  return Math.abs(nearest[1]) > scale ? undefined : nearest;
}
