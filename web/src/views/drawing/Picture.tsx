/** One frame of a drawing, as SVG. Copies of a shape that share a colour are one path, which keeps a frame cheap. */
import { group } from "d3-array";
import { useMemo, useRef } from "preact/hooks";
import { atFrame, type Item, itemsOf, MAX_ITEMS } from "../../engine/marks";
import type { Result } from "../../engine/scope";
import type { Position } from "../../engine/space";
import type { DrawingView, MarkView } from "../../generated/views";
import { shown } from "../../runtime/formulas";
import { t } from "../../runtime/session";
import { axesOf } from "./axes";
import type { Frame } from "./frame";
import { Labels } from "./labels";
import { besideShaft, liesOn, outlineOf, type Point, pathOf } from "./outlines";

const MOST_LABELS = 150;
const MOST_TRACED = 60;
/** The usual names get the design's own hues, which suit both themes and stay apart for colour-blind readers. */
const HUES = new Map(
  Object.entries({
    blue: "series-1",
    orange: "series-2",
    green: "series-3",
    pink: "series-4",
    cyan: "series-5",
    red: "danger",
    gray: "series-8",
    grey: "series-8",
    black: "text",
    white: "surface",
  }),
);

function colorOf({ color, mark }: Item): string {
  const name = color.toLowerCase();
  if (HUES.has(name)) return `var(--${HUES.get(name)})`;
  if (/^#?\w+$/.test(name) && CSS.supports("color", name))
    return `oklch(from ${name} clamp(0.55, l, 0.78) c h / alpha)`;
  return ["label", "segment", "line", "ray", "angle", "arc"].includes(mark.shape) ? "var(--text)" : "var(--accent)";
}

/** SIN(PI()) is 0, whatever the arithmetic leaves of it. */
export const tidied = (value: Result) => (typeof value === "number" && Math.abs(value) < 1e-14 ? 0 : value);

function textOf({ mark, figures }: Item): string {
  const values = [...figures];
  return mark.text
    .map((piece, at) => {
      if (typeof piece === "string") return piece;
      const [next, value] = [mark.text[at + 1], values.shift() ?? null];
      // A label may write the unit itself.
      const hasUnit = typeof next === "string" && piece.unit && next.trimStart().startsWith(piece.unit);
      return shown(tidied(value), hasUnit ? { digits: piece.digits } : piece);
    })
    .join("");
}

type Props = { view: DrawingView; start: Position; frames: number; now: number; frame: Frame };

export function Picture({ view, start, frames, now, frame }: Props) {
  const drawn = (mark: MarkView, at: number) =>
    itemsOf(view, mark, atFrame(view, start, at), frames)
      .slice(0, MAX_ITEMS)
      .map((item, _, all) => ({ item, outline: outlineOf(item, frame, all.length) }));
  const still = useMemo(() => view.marks.map((mark) => (mark.moves ? undefined : drawn(mark, 0))), [start, frame]);
  // A filled shape that has lines over it at the start is a backdrop, and is only tinted.
  const looks = useMemo(() => {
    const first = view.marks.map((mark, at) =>
      (still[at] ?? drawn(mark, 0)).slice(0, 20).map(({ outline }) => outline),
    );
    const isBackdrop = (at: number) =>
      first.slice(at + 1).some((own) => own.some((line) => first[at].some((region) => liesOn(line, region))));
    return view.marks.map(({ looks, shape }, at) =>
      looks.includes("filled") && shape !== "arc" && isBackdrop(at) ? ["backdrop"] : looks,
    );
  }, [view]);
  const axes = useMemo(() => axesOf(view, frame), [view, frame]);
  const trails = useMemo(() => view.marks.map(() => [] as Point[][]), [start, frame]);
  const choices = useRef(new Map<string, number>()).current;
  const marks = view.marks.map((mark, at) => still[at] ?? drawn(mark, now));
  for (const [at, mark] of view.marks.entries())
    for (let past = trails[at].length; mark.looks.includes("trace") && mark.moves && past <= now; past++)
      trails[at].push(
        drawn(mark, past)
          .slice(0, MOST_TRACED)
          .map(({ outline }) => outline.anchors[0]),
      );

  const labels = new Labels(frame.width, frame.height, [...axes.boxes]);
  const labelled = marks
    .flatMap((own, at) =>
      view.marks[at].text.length ? own.map((copy, index) => ({ ...copy, at, key: `${at} ${index}` })) : [],
    )
    .sort((a, b) => Number(a.outline.gap > 0) - Number(b.outline.gap > 0))
    .slice(0, MOST_LABELS);
  for (const own of labelled.length ? marks : []) for (const { outline } of own.slice(0, 100)) labels.ink(outline);
  const arrows = marks.flatMap((own, at) =>
    view.marks[at].shape === "arrow" ? own.map(({ outline }) => outline) : [],
  );
  const words = labelled.map(({ item, outline, at, key }) => {
    const [text, near] = [textOf(item), item.mark.shape === "arrow" ? besideShaft(outline, arrows) : outline];
    const placed = text.trim() ? labels.place(text, near, choices.get(key)) : undefined;
    if (!placed) return null;
    choices.set(key, placed.choice);
    const kind =
      !placed.isInside || !outline.room ? "label" : looks[at].includes("filled") ? "label on-solid" : "label inside";
    return placed.lines.map((line, row) => (
      <text
        key={`${key} ${row}`}
        class={kind}
        style={{ "--hue": colorOf(item) }}
        x={placed.x + placed.width / 2}
        y={placed.y + 12.5 + 16 * row}
      >
        {line}
      </text>
    ));
  });
  const names = [...new Set(labelled.map(({ item }) => `${item.mark.shape}: ${textOf(item)}`))].slice(0, 30);
  const kinds = [...new Set(view.marks.map(({ shape }) => shape))].join(", ");
  const description = `${t({ en: "A drawing of", ko: "그림:" })} ${view.title} (${kinds}). ${names.join("; ")}`;
  return (
    <svg class="picture" role="img" aria-label={description} width={frame.width} height={frame.height}>
      {axes.lines}
      {marks.map((own, at) =>
        [...group(own, ({ item }) => colorOf(item))].map(([color, copies]) => {
          const past = trails[at].slice(0, now + 1);
          const runs = (trails[at][now] ?? []).map((_, index) =>
            past.flatMap((points) => (points[index] ? [points[index]] : [])),
          );
          return (
            <g
              key={`${at} ${color}`}
              class={`mark ${view.marks[at].shape} ${looks[at].join(" ")}`}
              style={{ "--hue": color }}
            >
              {runs.length > 0 && <path class="trail" d={pathOf({ runs })} />}
              <path
                class={copies[0].outline.isClosed ? "closed" : "open"}
                d={copies.map(({ outline }) => pathOf(outline)).join("")}
              />
              <path class="solid" d={copies.map(({ outline }) => outline.solid ?? "").join("")} />
            </g>
          );
        }),
      )}
      {axes.texts}
      {words}
    </svg>
  );
}
