/** An item's outline on the screen, and where its label would best stand. */
import { type Item, isJoined } from "../../engine/marks";
import type { Frame } from "./frame";

export type Point = [x: number, y: number];

export interface Outline {
  /** Runs of points, each joined by lines. */
  runs: Point[][];
  isClosed?: boolean;
  /** An arrow's head, or a point's dot, as a path. */
  solid?: string;
  /** Where its label may stand, the best first. */
  anchors: Point[];
  /** How far the label keeps from those. With 0 it stands on the first, if it fits in `room`. */
  gap: number;
  room?: Point;
  /** The angle toward which the label leans. */
  lean?: number;
}

const FAR = 1e4;
const ANGLE_RADIUS = 22;
const between = (a: Point, b: Point, share: number): Point => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];
const heading = (a: Point, b: Point) => Math.atan2(b[1] - a[1], b[0] - a[0]);
const toward = ([x, y]: Point, angle: number, far: number): Point => [
  x + far * Math.cos(angle),
  y + far * Math.sin(angle),
];
const distance = (a: Point, b: Point) => Math.hypot(b[0] - a[0], b[1] - a[1]);
const steps = (count: number) => Array.from({ length: count + 1 }, (_, step) => step / count);
const bounded = (value: number) => Math.max(-FAR, Math.min(FAR, value));

/** A crowd of points is drawn smaller. */
const radiusOf = ({ mark: { looks, drag } }: Item, copies: number) =>
  looks.includes("thick") ? 9 : looks.includes("thin") ? 2.5 : drag.length ? 6.5 : copies > 24 ? 3 : 5;

export function pathOf({ runs, isClosed }: Pick<Outline, "runs" | "isClosed">): string {
  const text = (run: Point[]) => run.map(([x, y]) => `${bounded(x).toFixed(1)} ${bounded(y).toFixed(1)}`).join("L");
  return runs.map((run) => (run.length > 1 ? `M${text(run)}${isClosed ? "Z" : ""}` : "")).join("");
}

/** A curve is broken where it has no value, and where it leaps from beyond one edge to beyond the other. */
function runsOf(points: Point[], height: number): Point[][] {
  const runs: Point[][] = [[]];
  for (const [at, point] of points.entries()) {
    const [before, y] = [points[at - 1]?.[1], point[1]];
    if (!point.every(Number.isFinite) || (before < 0 && y > height) || (before > height && y < 0)) runs.push([]);
    if (point.every(Number.isFinite)) runs[runs.length - 1].push(point);
  }
  return runs;
}

function region(corners: Point[], runs = [corners]): Outline {
  const sides = [0, 1].map((at) => corners.map((corner) => corner[at]));
  const [[left, right], [top, bottom]] = sides.map((own) => [Math.min(...own), Math.max(...own)]);
  const middle = sides.map((own) => own.reduce((sum, value) => sum + value, 0) / own.length) as Point;
  const above: Point = [(left + right) / 2, top];
  return {
    runs,
    isClosed: true,
    anchors: [middle, above],
    gap: 0,
    room: [right - left, bottom - top],
    lean: -Math.PI / 2,
  };
}

export function outlineOf(item: Item, frame: Frame, copies = 1): Outline {
  const { mark, numbers } = item;
  const width = isJoined(mark) ? mark.terms.length : 2;
  const points = Array.from(
    { length: Math.floor(numbers.length / width) },
    (_, at): Point => [frame.x(numbers[at * width]), frame.y(numbers[at * width + 1])],
  );
  const [first, second, third] = points;
  const isSeen = ([x, y]: Point) => x > 8 && x < frame.width - 8 && y > 8 && y < frame.height - 8;
  const along = (run: Point[]) =>
    [0.9, 0.75, 0.1, 0.5, 0.3].flatMap((share) => (run.length ? [run[Math.floor(share * run.length)]] : []));
  const round = (from: number, to: number) =>
    steps(72).map((share): Point => {
      const angle = ((from + (to - from) * share) * Math.PI) / 180;
      return [frame.x(numbers[0] + numbers[2] * Math.cos(angle)), frame.y(numbers[1] + numbers[2] * Math.sin(angle))];
    });

  switch (mark.shape) {
    case "label":
      return { runs: [], anchors: [first], gap: 0 };
    case "point": {
      const radius = radiusOf(item, copies);
      const half = `a${radius} ${radius} 0 1 0`;
      const solid = `M${bounded(first[0]) - radius} ${bounded(first[1])}${half} ${2 * radius} 0${half} ${-2 * radius} 0`;
      return { runs: [], solid, anchors: [first], gap: radius + 4 };
    }
    case "arrow": {
      const [angle, size] = [
        heading(second, first),
        Math.min(mark.looks.includes("thin") ? 7 : 12, distance(first, second) * 0.6),
      ];
      const head = [second, toward(second, angle - 0.4, size), toward(second, angle + 0.4, size)];
      const solid = pathOf({ runs: [head], isClosed: true });
      const anchors = [second, between(first, second, 0.6)];
      return { runs: [[first, toward(second, angle, size * 0.8)]], solid, anchors, gap: 6, lean: angle + Math.PI };
    }
    case "ray":
    case "line": {
      const reach = Math.min(FAR / 2, Math.hypot(first[0], first[1]) + frame.width + frame.height);
      const ends = [mark.shape === "ray" ? 0 : -reach, reach].map((far) => toward(first, heading(first, second), far));
      const seen = steps(200).map((share) => between(ends[0], ends[1], share));
      return { runs: distance(first, second) ? [ends] : [], anchors: along(seen.filter(isSeen)), gap: 5 };
    }
    case "circle": {
      const rim = round(0, 360);
      const outline = region(rim.slice(1));
      const isLarge = (outline.room as Point)[0] > 110 && !mark.looks.includes("filled");
      return isLarge
        ? { ...outline, anchors: [9, 27, 45, 63].map((at) => rim[at]), gap: 5, lean: -Math.PI / 4 }
        : outline;
    }
    case "arc": {
      const rim = round(numbers[3], numbers[4]);
      const isSector = mark.looks.includes("filled");
      return {
        runs: [isSector ? [first, ...rim] : rim],
        isClosed: isSector,
        anchors: [rim[36]],
        gap: 4,
        lean: heading(first, rim[36]),
      };
    }
    case "angle": {
      const from = heading(second, first);
      const turn = ((heading(second, third) - from + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
      const rim = steps(16).map((share) => toward(second, from + turn * share, ANGLE_RADIUS));
      const square = [0, 0.5, 1].map((share) => toward(second, from + turn * share, share === 0.5 ? 17 : 12));
      const isRight = Math.abs(Math.abs(turn) - Math.PI / 2) < 1e-6;
      return {
        runs: [[second, ...(isRight ? square : rim)]],
        isClosed: true,
        anchors: [rim[8]],
        gap: 3,
        lean: from + turn / 2,
      };
    }
    case "rect":
      return region([first, [first[0], second[1]], second, [second[0], first[1]]]);
    case "polygon":
      return region(points.filter((point) => point.every(Number.isFinite)));
    case "area": {
      const floors = new Map(points.map((point, at) => [point, frame.y(width > 2 ? numbers[at * width + 2] : 0)]));
      const runs = runsOf(points, frame.height).map((run) => [
        ...run,
        ...run.map((point): Point => [point[0], floors.get(point) as number]).reverse(),
      ]);
      // Its middle may lie outside it, as in a tail, so its label is kept off the lines like any other.
      return { ...region(runs.flat(), runs), room: undefined, gap: 1 };
    }
  }
  const runs = runsOf(points, isJoined(mark) ? frame.height : Infinity);
  if (points.length !== 2) return { runs, anchors: along(points.filter(isSeen)), gap: 5 };
  const anchors = [0.5, 0.3, 0.7].map((share) => between(first, second, share));
  return { runs, anchors, gap: 5, lean: heading(first, second) - Math.PI / 2 };
}

/** Where arrows meet, a label at the tip could be either's, so it stands beside the shaft. */
export function besideShaft(arrow: Outline, others: Outline[]): Outline {
  const [[tail], tip] = [arrow.runs[0], arrow.anchors[0]];
  const meets = (other: Outline) => [other.runs[0][0], other.anchors[0]].some((end) => distance(end, tip) < 12);
  if (!others.some((other) => other !== arrow && meets(other))) return arrow;
  return {
    ...arrow,
    anchors: [0.5, 0.3].map((share) => between(tail, tip, share)),
    lean: heading(tail, tip) - Math.PI / 2,
  };
}

/** Whether most of a line's length is drawn over a region. */
export function liesOn({ runs, isClosed }: Outline, region: Outline): boolean {
  const [run = [], [rim = []]] = [runs[0], region.runs];
  if (isClosed || run.length < 2 || rim.length < 3) return false;
  const tried = [0.2, 0.4, 0.6, 0.8].map((share) =>
    run.length > 2 ? run[Math.floor(share * run.length)] : between(run[0], run[1], share),
  );
  const isWithin = ([x, y]: Point) =>
    [-4, 4].every((off) => contains(rim, x + off, y + off) && contains(rim, x + off, y - off));
  return tried.filter(isWithin).length > 2;
}

const contains = (rim: Point[], x: number, y: number) =>
  rim.filter(([toX, toY], at) => {
    const [fromX, fromY] = rim.at(at - 1) as Point;
    return fromY > y !== toY > y && x < fromX + ((toX - fromX) * (y - fromY)) / (toY - fromY);
  }).length %
    2 ===
  1;
