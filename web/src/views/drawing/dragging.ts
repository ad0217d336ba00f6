/** Finds the values of a point's inputs that bring it nearest to a place on the screen. */
import type { InputView } from "../../generated/views";
import type { Point } from "./outlines";

const SCANNED = 120;

export const snapped = ({ min, max, step }: InputView, value: number) =>
  Math.max(min, Math.min(max, Number((Math.round(value / step) * step).toPrecision(12))));

/** `at` gives where the point is for some values, or NaN. */
export function nearest(inputs: InputView[], now: number[], target: Point, at: (values: number[]) => Point): number[] {
  const miss = (values: number[]) => Math.hypot(...at(values).map((side, index) => side - target[index])) || 0;
  const best = (tries: number[][]) => {
    const misses = tries.map((values) => (Number.isNaN(at(values)[0]) ? Infinity : miss(values)));
    return tries[misses.indexOf(Math.min(...misses))];
  };
  let values = now;
  if (inputs.length === 1) {
    // All of its range is tried, so that a point can go on round a circle past the end of its angle.
    const { min, max } = inputs[0];
    const scanned = best(Array.from({ length: SCANNED + 1 }, (_, step) => [min + ((max - min) * step) / SCANNED]));
    values = miss(scanned) < miss(settled(inputs, now, target, at)) - 6 ? scanned : now;
  }
  return best(
    [settled(inputs, values, target, at), values].map((own) =>
      own.map((value, index) => snapped(inputs[index], value)),
    ),
  );
}

/** Gauss-Newton, a little damped so that it also serves where the point cannot move one way. */
function settled(inputs: InputView[], start: number[], target: Point, at: (values: number[]) => Point): number[] {
  let values = start;
  for (let round = 0; round < 8; round++) {
    const here = at(values);
    const [a, b = [0, 0]] = inputs.map(({ step }, index) => {
      const there = at(values.with(index, values[index] + step / 10));
      return here.map((side, axis) => (there[axis] - side) * 10);
    });
    const dot = (u: number[], v: number[]) => u[0] * v[0] + u[1] * v[1];
    const gap = [target[0] - here[0], target[1] - here[1]];
    const [aa, ab, bb] = [dot(a, a) + 1e-6, dot(a, b), dot(b, b) + 1e-6];
    const moves = [bb * dot(a, gap) - ab * dot(b, gap), aa * dot(b, gap) - ab * dot(a, gap)].map(
      (move) => move / (aa * bb - ab * ab),
    );
    if (!moves.every(Number.isFinite)) break;
    values = inputs.map(({ min, max, step }, index) => {
      const most = (max - min) / 8;
      return Math.max(min, Math.min(max, values[index] + Math.max(-most, Math.min(most, moves[index] * step))));
    });
  }
  return values;
}
