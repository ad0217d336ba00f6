/** The grip over a point that can be dragged, or moved by the arrow keys. */
import { atFrame, itemsOf } from "../../engine/marks";
import type { Position } from "../../engine/space";
import type { DrawingView, MarkView } from "../../generated/views";
import { describe, type Values } from "../../runtime/controls";
import { t } from "../../runtime/session";
import { ARROWS } from "../../runtime/stage";
import { nearest, snapped } from "./dragging";
import type { Frame } from "./frame";
import type { Point } from "./outlines";

const KEY_PIXELS = 10;

interface Props {
  view: DrawingView;
  mark: MarkView;
  frame: Frame;
  /** Where the point is now. */
  position: Position;
  values: Values;
  startOf(values: Values): Position;
  onMove(values: Values): void;
  onHold(isHeld: boolean): void;
}

export function Handle({ view, mark, frame, position, values, startOf, onMove, onHold }: Props) {
  const placeAt = (at: Position): Point => {
    const [x, y] = itemsOf(view, mark, at, 1)[0]?.numbers ?? [];
    return [frame.x(x), frame.y(y)];
  };
  const [left, top] = placeAt(position);
  // A point's own coordinates move by a round step of a few pixels.
  const step = (name: string) => 10 ** Math.ceil(Math.log10(1.5 / (name.endsWith("_x") ? frame.kx : frame.ky)));
  const inputs = mark.drag.flatMap((name) => view.inputs.filter((input) => input.name === name));
  const moved = inputs.map((input) =>
    view.handles.includes(input.name) ? { ...input, step: step(input.name) } : input,
  );
  const now = inputs.map(({ name }) => values[name] as number);
  const named = (numbers: number[]) => Object.fromEntries(inputs.map(({ name }, at) => [name, numbers[at]]));
  const moveTo = (x: number, y: number) => {
    const target: Point = [Math.max(8, Math.min(frame.width - 8, x)), Math.max(8, Math.min(frame.height - 8, y))];
    onMove(named(nearest(moved, now, target, (own) => placeAt(atFrame(view, startOf(named(own)), 0)))));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [right, down] = ARROWS[event.key] ?? [0, 0];
    if (!right && !down) return;
    event.preventDefault();
    const [{ min, max, step }] = moved;
    const stride = step * Math.ceil((max - min) / step / 60);
    if (moved.length === 1) onMove(named([snapped(moved[0], now[0] + (right - down) * stride)]));
    else
      moveTo(
        left + right * Math.max(KEY_PIXELS, frame.kx * step),
        top + down * Math.max(KEY_PIXELS, frame.ky * moved[1].step),
      );
  };
  const onPointerMove = (event: PointerEvent) => {
    const grip = event.currentTarget as HTMLElement;
    const box = (grip.parentElement as HTMLElement).getBoundingClientRect();
    if (grip.hasPointerCapture(event.pointerId)) moveTo(event.x - box.x, event.y - box.y);
  };
  if (!Number.isFinite(left + top)) return null;
  const said = inputs.map((input, at) => `${input.label} ${describe(input, now[at])}`).join(", ");
  return (
    <div
      class="handle unprinted"
      style={{ left: `${left}px`, top: `${top}px` }}
      role="slider"
      tabIndex={0}
      aria-label={`${t({ en: "A point that sets", ko: "끌어서 바꾸는 점:" })} ${inputs.map(({ label }) => label).join(", ")}`}
      aria-valuenow={now[0]}
      aria-valuetext={said}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        onHold(true);
      }}
      onPointerMove={onPointerMove}
      onLostPointerCapture={() => onHold(false)}
    />
  );
}
