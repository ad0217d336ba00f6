/** Puts each label near its shape, inside the picture, off other labels and, where it can, off lines. */
import { type Box, overlap, textWidth } from "../../runtime/measure";
import type { Outline, Point } from "./outlines";

export const SIZE = 13;
const [LINE, CELL] = [16, 6];
/** A line is this much taller than its letters, so a label fits a shape that is a little lower. */
const SLACK = 6;
const TURNS = [0, 4, 1, -1, 2, -2, 3, -3].map((eighth) => (eighth * Math.PI) / 4);

export type Placed = Box & { lines: string[]; isInside: boolean; choice: number };

export class Labels {
  private readonly inked = new Set<number>();

  constructor(
    private readonly width: number,
    private readonly height: number,
    readonly taken: Box[],
  ) {}

  ink({ runs, isClosed, gap, anchors, solid }: Outline): void {
    const dot =
      solid && !runs.length
        ? [
            [-1, 0],
            [1, 0],
            [0, -1],
            [0, 1],
            [0, 0],
          ]
        : [];
    for (const [x, y] of dot) this.inked.add(cellOf(anchors[0][0] + x * (gap - 5), anchors[0][1] + y * (gap - 5)));
    for (const run of runs)
      for (let at = isClosed ? 0 : 1; at < run.length; at++) {
        const [[x, y], [toX, toY]] = [run.at(at - 1) as Point, run[at]];
        const count = Math.min(1500, Math.ceil(Math.hypot(toX - x, toY - y) / CELL) || 1);
        for (let step = 0; step <= count; step++)
          this.inked.add(cellOf(x + ((toX - x) * step) / count, y + ((toY - y) * step) / count));
      }
  }

  /** `before` is its choice in the last frame, which it keeps if it can, so that it does not jump about. */
  place(text: string, outline: Outline, before?: number): Placed | undefined {
    const lines = this.wrapped(text);
    const [width, height] = [Math.max(...lines.map((line) => textWidth(line, SIZE, 550))) + 2, LINE * lines.length];
    const { anchors, gap, room, lean = -Math.PI / 4 } = outline;
    const fits = !gap && (!room || (width <= room[0] + 2 && height <= room[1] + SLACK));
    const spots: [Point, number][] = fits ? [[anchors[0], 0]] : [];
    for (const [rank, [x, y]] of (gap || fits ? anchors : anchors.slice(-1)).entries())
      for (const further of [0, 14])
        for (const [order, turn] of TURNS.entries()) {
          const [cos, sin, out] = [Math.cos(lean + turn), Math.sin(lean + turn), gap + further + 2];
          const reach = Math.min((width / 2 + out) / Math.abs(cos), (height / 2 + out) / Math.abs(sin));
          spots.push([[x + cos * reach, y + sin * reach], (fits ? 8 : 0) + rank + order / 4 + further / 4]);
        }
    let best: (Placed & { cost: number }) | undefined;
    for (const [choice, [[x, y], cost]] of spots.entries()) {
      if (x < -width || x > this.width + width || y < -height || y > this.height + height) continue;
      const box = {
        x: clamp(x - width / 2, this.width - width),
        y: clamp(y - height / 2, this.height - height),
        width,
        height,
      };
      const isInside = fits && !choice;
      const shifted = Math.hypot(box.x + width / 2 - x, box.y + height / 2 - y) / 8;
      const base = cost + shifted - (choice === before ? 3 : 0);
      const letters = isInside ? { ...box, y: box.y + SLACK / 2, height: height - SLACK } : box;
      if ((best && base >= best.cost) || this.taken.some((other) => overlap(letters, other))) continue;
      const total = base + (isInside ? 0 : 2 * this.inkIn(box));
      if (!best || total < best.cost) best = { ...box, lines, isInside, choice, cost: total };
    }
    if (best) this.taken.push(best.isInside ? { ...best, y: best.y + SLACK / 2, height: height - SLACK } : best);
    return best;
  }

  private inkIn({ x, y, width, height }: Box): number {
    let count = 0;
    for (let left = x + 1; left < x + width; left += CELL)
      for (let top = y + 2; top < y + height; top += CELL) count += Number(this.inked.has(cellOf(left, top)));
    return count;
  }

  private wrapped(text: string): string[] {
    const lines = [""];
    for (const word of text.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`.trim();
      if (lines.at(-1) && textWidth(longer, SIZE, 550) > this.width - 24) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
    return lines;
  }
}

const cellOf = (x: number, y: number) => Math.floor(x / CELL) * 8192 + Math.floor(y / CELL);
const clamp = (value: number, most: number) => Math.max(3, Math.min(most - 3, value));
