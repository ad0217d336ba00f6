/** The grid, and axes that pass through zero or else stay at the edge that is nearest to it. */
import { tickStep, ticks } from "d3-array";
import type { DrawingView } from "../../generated/views";
import { compact, format } from "../../runtime/format";
import { type Box, overlap, textWidth } from "../../runtime/measure";
import type { Frame } from "./frame";

const SIZE = 11;
const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

/** Gives the boxes of its words too, which labels keep clear of. */
export function axesOf(view: DrawingView, frame: Frame) {
  const { width, height, across, up } = frame;
  const [x, y] = [clamp(frame.x(0), 40, width - 8), clamp(frame.y(0), 8, height - (view.x.label ? 40 : 22))];
  const [isXAtZero, isYAtZero] = [x === frame.x(0), y === frame.y(0)];
  const isOrigin = (value: number) => !value && isXAtZero && isYAtZero;
  // An axis at an edge is not at zero, so nothing is counted beyond it.
  const xs = ticks(across[0], across[1], width / 56).filter(
    (value) => isXAtZero || frame.x(0) > x || frame.x(value) >= x,
  );
  const ys = ticks(up[0], up[1], height / (frame.kx === frame.ky ? 56 : 46)).filter(
    (value) => isYAtZero || frame.y(0) < y || frame.y(value) <= y,
  );
  const words: (Box & { text: string; kind: string })[] = [];
  const write = (text: string, kind: string, at: (wide: number) => number, top: number) => {
    const wide = textWidth(text, kind === "name" ? 12 : SIZE, kind === "name" ? 600 : 400);
    const box = { x: at(wide), y: top, width: wide + 2, height: 14 };
    const isInside = box.x >= 1 && box.x + wide < width && top >= 0 && top + 14 <= height;
    if (text && isInside && !words.some((other) => overlap(box, other))) words.push({ ...box, text, kind });
  };
  const written = (value: number, [low, high]: number[]) => {
    if (Math.abs(value) >= 1e4 && high - low > Math.abs(value) / 20) return compact(value, "");
    return format(value, "", Math.max(0, -Math.floor(Math.log10(tickStep(low, high, 12))))).replace(/[.,]0{1,2}$/, "");
  };
  if (view.axes) {
    write(view.x.label, "name", (wide) => width - wide - 8, y + 20 > height - 16 ? y - 18 : y + 20);
    write(view.y.label, "name", (wide) => Math.min(x + 7, width - wide - 4), 5);
    for (const value of xs)
      write(written(value, across), "tick", (wide) => frame.x(value) - (isOrigin(value) ? wide + 4 : wide / 2), y + 4);
    for (const value of ys.filter((value) => !isOrigin(value)))
      write(written(value, up), "tick", (wide) => Math.max(1, x - wide - 5), frame.y(value) - 7);
  }
  const grid = [
    ...xs.map((value) => `M${frame.x(value)} 0V${height}`),
    ...ys.map((value) => `M0 ${frame.y(value)}H${width}`),
  ];
  const lines = (
    <g>
      {view.grid && <path class="grid" d={grid.join("")} />}
      {view.axes && <path class="axis" d={`M${x} 0V${frame.y(0) > y ? y : height}M0 ${y}H${width}`} />}
    </g>
  );
  const texts = words.map((word) => (
    <text key={`${word.x} ${word.y}`} class={word.kind} x={word.x} y={word.y + 11}>
      {word.text}
    </text>
  ));
  return { lines, texts, boxes: words };
}
