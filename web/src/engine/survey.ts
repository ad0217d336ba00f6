/** Tries a drawing's frames, for the server's check. */
import type { DrawingView } from "../generated/views";
import { atFrame, endsOf, extremes, framesOf, itemsOf, MAX_ITEMS } from "./marks";
import { type Code, Scope, type Values } from "./scope";
import { MAX_POINTS, type Space } from "./space";
import { attempt } from "./tree";
import { Failure, type Fault } from "./values";

/** Each fault is a formula, its error and the time at which it came. */
export type Survey = { faults: [number, Fault, number | null][]; excess: string; is_in_view: boolean };

/** Up to here, every frame of what PREV carries along is tried. */
const FOLLOWED_FRAMES = 300;

export function surveyed(view: DrawingView, values: Values): Survey {
  const { start, layout } = new Scope(view.code as unknown as Code, values).space as Space;
  const survey: Survey = { faults: [], excess: "", is_in_view: false };
  for (const [range, { name, to }] of layout.ranges.entries()) {
    const points = attempt(() => start.points(range), start);
    if (points instanceof Failure && points.error !== "#SPILL!") survey.faults.push([to, points.error, null]);
    else if (points instanceof Failure)
      survey.excess = `${name} has more than ${MAX_POINTS} values. Use a larger step.`;
  }
  const times = framesOf(view, start);
  const timeOf = (frame: number) => (view.clock ? times[frame] : null);
  const carried = Object.entries(layout.names).filter(([, own]) => view.clock && own?.back === view.clock.range);
  for (let frame = 0; frame < Math.min(times.length, FOLLOWED_FRAMES) && !survey.faults.length; frame++)
    for (const [name, own] of carried) {
      const value = attempt((names) => names.read(name), atFrame(view, start, frame));
      if (own && value instanceof Failure) survey.faults.push([own.formula, value.error, timeOf(frame)]);
    }
  if (survey.faults.length || survey.excess) return survey;

  const [across, up] = [view.x, view.y].map(({ ends }) => endsOf(ends, start) ?? [-Infinity, Infinity]);
  const isInView = ([x, y]: number[]) => across[0] <= x && x <= across[1] && up[0] <= y && y <= up[1];
  let count = 0;
  for (const mark of view.marks) {
    // A shape may have no place at some times. Its fault counts only if it never has one, or if its words fail.
    let faults: Survey["faults"] = [];
    for (const frame of new Set(
      (mark.moves ? [0, 0.01, 0.1, 0.5, 1] : [0]).map((share) => Math.ceil(share * (times.length - 1))),
    )) {
      const own: Survey["faults"] = [];
      const items = itemsOf(view, mark, atFrame(view, start, frame), times.length, (formula, { error }) => {
        own.push([formula, error, mark.moves ? timeOf(frame) : null]);
      });
      const isWhole = items.some(({ figures }) => !figures.some((figure) => figure instanceof Failure));
      faults = isWhole ? [] : faults.length ? faults : own.slice(0, 1);
      survey.is_in_view ||= items.some((item) => mark.shape === "line" || extremes(item).some(isInView));
      count += isWhole ? items.length : 0;
      if (isWhole) break;
    }
    survey.faults.push(...faults);
  }
  if (count > MAX_ITEMS) survey.excess = `It repeats its shapes more than ${MAX_ITEMS} times. Use fewer.`;
  return survey;
}
