/** Which part of the plane is in view, and where that puts a place on the screen. */
import { extent, quantile } from "d3-array";
import { atFrame, endsOf, extremes, isJoined, itemsOf } from "../../engine/marks";
import type { Position } from "../../engine/space";
import type { DrawingView } from "../../generated/views";

/** The least and the greatest, across and up. */
export type Bounds = [number[], number[]];
export type Frame = ReturnType<typeof frameOf>;

const SAMPLED_FRAMES = 40;
/** A curve that reaches this many times further than most of it does has a pole, which is let out of view. */
const POLE = 8;

export function boundsOf(view: DrawingView, start: Position, frames: number): Bounds {
  const [across, up] = [view.x, view.y].map(({ ends }) => endsOf(ends, start));
  if (across && up) return [across, up];
  const count = Math.min(frames, SAMPLED_FRAMES);
  const sampled = Array.from({ length: count }, (_, at) => Math.round((at * (frames - 1)) / Math.max(1, count - 1)));
  const within = (ends: number[] | undefined, value: number) => !ends || (ends[0] <= value && value <= ends[1]);
  const places = view.marks.flatMap((mark) =>
    (mark.moves ? sampled.filter((_, at) => !isJoined(mark) || at % 3 === 0) : [0])
      .flatMap((frame) => itemsOf(view, mark, atFrame(view, start, frame), frames))
      .flatMap((item) => {
        const own = extremes(item).filter(([x, y]) => within(across, x) && within(up, y));
        return mark.shape === "curve" && own.length > 100 ? withoutPoles(own) : own;
      }),
  );
  const side = (at: number) => {
    const [low = 0, high = 0] = extent(places, (place) => place[at]);
    // An axis shows its zero, unless that is far away.
    return view.axes ? [low > 0 && low < high - low ? 0 : low, high < 0 && -high < high - low ? 0 : high] : [low, high];
  };
  return [across ?? side(0), up ?? side(1)];
}

function withoutPoles(places: number[][]): number[][] {
  const [least, low, high, most] = [0, 0.05, 0.95, 1].map((share) => quantile(places, share, ([, y]) => y) as number);
  const reach = high - low;
  const leaps = places.some(([, y], at) => at && Math.abs(y - places[at - 1][1]) > (most - least) / 4);
  if (!leaps || most - least <= POLE * reach || !reach) return places;
  return places.filter(([, y]) => low - reach / 4 <= y && y <= high + reach / 4);
}

export const union = (first: Bounds, second: Bounds) =>
  first.map(([low, high], at) => [Math.min(low, second[at][0]), Math.max(high, second[at][1])]) as Bounds;

/** Geometry keeps its angles. A graph of one quantity against another fills the room. */
export function isToScale({ aspect, marks, axes, x, y }: DrawingView, [across, up]: Bounds): boolean {
  if (aspect) return aspect === "equal";
  if (marks.some(({ shape }) => ["circle", "arc", "angle"].includes(shape))) return true;
  const ratio = (up[1] - up[0]) / (across[1] - across[0]);
  if (!axes)
    return !(ratio > 2 && marks.some(({ shape }) => shape === "rect")) && !marks.some(isJoined)
      ? true
      : ratio > 0.2 && ratio < 2;
  const areAlike = x.unit ? x.unit === y.unit : x.label.length < 3 && y.label.length < 3;
  const isGraph = marks.some(isJoined) && !x.unit && !marks.some(({ shape }) => shape === "arrow");
  return areAlike && (isGraph ? ratio > 0.6 && ratio < 1.3 : ratio > 0.3 && ratio < 2);
}

export function frameOf(view: DrawingView, bounds: Bounds, toScale: boolean, width: number, height: number) {
  const [left, right, top, bottom] = view.axes
    ? [44, 22, view.y.label ? 34 : 24, view.x.label ? 44 : 30]
    : [34, 34, 30, 30];
  const room = [width - left - right, height - top - bottom];
  const [wide, tall] = bounds.map(([low, high]) => high - low);
  const scales = [room[0] / (wide || tall || 2), room[1] / (tall || wide || 2)];
  const fitting = Math.min(...scales.filter((_, at) => [wide, tall][at] || !(wide || tall)));
  const [kx, ky] = toScale ? [fitting, fitting] : scales;
  const x0 = left + room[0] / 2 - (kx * (bounds[0][0] + bounds[0][1])) / 2;
  const y0 = top + room[1] / 2 + (ky * (bounds[1][0] + bounds[1][1])) / 2;
  return {
    width,
    height,
    kx,
    ky,
    x: (value: number) => x0 + kx * value,
    y: (value: number) => y0 - ky * value,
    across: [-x0 / kx, (width - x0) / kx],
    up: [(y0 - height) / ky, y0 / ky],
  };
}
