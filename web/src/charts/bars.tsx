/** Bars side by side or stacked: upright while their labels fit, and else on their side. */
import { extent, range, sum } from "d3-array";
import { compact } from "../runtime/format";
import { t } from "../runtime/session";
import { frame, linear, placeTicks, positions, tickLabels, tickUnit, valueAxis } from "./axes";
import { type Axis, linesAt, nameOf, type Panel, round, type Series, type Size } from "./panel";
import { widest, widthOf, wrap } from "./text";

const MAX_SIDEWAYS = 40;

/** For each series, each bar's two ends. Negative values stack downwards. */
function spans(series: Series[], stacked: boolean): number[][][] {
  const [above, below] = [0, 0].map(() => new Float64Array(series[0].values.length));
  return series.map(({ values }) =>
    values.map((cell, row) => {
      const [value, pile] = [cell ?? 0, (cell ?? 0) < 0 ? below : above];
      const base = pile[row];
      if (stacked) pile[row] += value;
      return [base, base + value];
    }),
  );
}

/** The label at the end of each bar or stack, shortened where it must be. None, if they would not all fit. */
function endLabels(series: Series[], ends: number[][][], stacked: boolean, room: number) {
  if (series[0].values.length * series.length > 120) return [];
  const labels = stacked
    ? ends[0].map((_, row) => ({
        lane: 0,
        row,
        value: sum(series, (one) => one.values[row]),
        end: Math.max(...ends.flatMap((one) => one[row])),
      }))
    : series.flatMap(({ values }, lane) =>
        values.flatMap((value, row) => (value === null ? [] : { lane, row, value, end: value })),
      );
  const writers = [
    (value: number, lane: number) => series[lane].show(value),
    (value: number) => compact(value, tickUnit(series[0].unit), 3),
  ];
  const write = writers.find((one) => labels.every(({ value, lane }) => widthOf(one(value, lane), 12, 600) <= room));
  return write ? labels.map((label) => ({ ...label, text: write(label.value, label.lane) })) : [];
}

function tooltip(axis: Axis, series: Series[], stacked: boolean, row: number) {
  const total = { label: t({ en: "Total", ko: "합계" }), value: series[0].show(sum(series, (one) => one.values[row])) };
  return {
    title: nameOf(axis, axis.values[row]),
    lines: [...linesAt(series, row), ...(stacked && series.length > 1 ? [total] : [])],
  };
}

export function bars(axis: Axis, series: Series[], size: Size, stacked: boolean): Panel {
  const count = axis.values.length;
  const names = count <= MAX_SIDEWAYS ? axis.values.map((cell) => nameOf(axis, cell)) : [];
  const room = (size.width - 44) / count - 6;
  const crowded = names.some((name) => wrap(name, room).some((line) => line.endsWith("…")));
  // Months and years read from left to right, and can spare some of their labels.
  const ordered =
    positions(axis).kind !== "place" ||
    names.every((name) => /^(\d|Q\d|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$)/.test(name) && name.length < 9);
  return crowded && !ordered
    ? sideways(axis, names, series, size, stacked)
    : upright(axis, crowded ? [] : names.map((name) => wrap(name, room)), series, size, stacked);
}

function upright(axis: Axis, names: string[][], series: Series[], size: Size, stacked: boolean): Panel {
  const count = axis.values.length;
  const ends = spans(series, stacked);
  const { y, left, top, floor, grid } = frame(
    ends.flat(2),
    series[0].unit,
    size,
    names.some((name) => name.length > 1) ? 40 : 24,
    true,
  );
  const band = (size.width - left) / count;
  const lanes = stacked ? 1 : series.length;
  const lane = Math.min(72, (band * (band > 3 ? 0.72 : 1)) / lanes);
  const middle = (row: number) => left + (row + 0.5) * band;
  const edge = (row: number, index: number) => middle(row) + ((stacked ? 0 : index) - lanes / 2) * lane;
  const together = Math.max(1, Math.floor(1 / band)); // bars thinner than a pixel are drawn as one
  const width = round(Math.max(1, lane * together - (lane > 6 && lanes > 1 ? 2 : 0)));
  const path = (index: number) =>
    range(0, count, together).map((row) => {
      const reach = ends[index].slice(row, row + together).flat();
      return `M${round(edge(row, index))} ${round(y(Math.min(...reach)))}V${round(y(Math.max(...reach)))}h${width}V${round(y(Math.min(...reach)))}z`;
    });
  const marks = [
    grid,
    series.map((one, index) => <path key={one.label} d={path(index).join("")} style={{ fill: one.color }} />),
    endLabels(series, ends, stacked, (lanes > 1 ? lane : band) - 2).map(({ row, lane: index, end, text }) => (
      <text
        key={`${row} ${index}`}
        class="value"
        x={edge(row, index) + width / 2}
        y={end < 0 && y(end) + 16 < floor ? y(end) + 14 : y(Math.max(end, 0)) - 5}
        text-anchor="middle"
      >
        {text}
      </text>
    )),
    names.length
      ? names.map((name, row) =>
          name.map((text, line) => (
            <text key={text} x={middle(row)} y={floor + 18 + 15 * line} text-anchor="middle">
              {text}
            </text>
          )),
        )
      : tickLabels(placeTicks(axis, size.width - left), middle, floor + 18, size.width),
  ];
  return {
    height: size.height,
    marks,
    count,
    find: (x) => Math.floor((x - left) / band),
    spot: (row) => ({
      x: middle(row),
      y: top,
      ...tooltip(axis, series, stacked, row),
      highlight: <rect x={left + row * band} y={top} width={Math.max(band, 2)} height={floor - top} />,
    }),
  };
}

function sideways(axis: Axis, names: string[], series: Series[], size: Size, stacked: boolean): Panel {
  const ends = spans(series, stacked);
  const lanes = stacked ? 1 : series.length;
  const left = Math.min(widest(names), size.width * 0.36) + 10;
  const wrapped = names.map((name) => wrap(name, left - 10));
  const least = Math.max(lanes * 15 + 10, wrapped.some((name) => name.length > 1) ? 34 : 24);
  const band = Math.max(least, Math.min(lanes * 18 + 30, (size.height - 24) / names.length));
  const lane = Math.min(26, (band - 8) / lanes);
  const floor = band * names.length;
  const labels = endLabels(series, ends, stacked, size.width * 0.33);
  const measure = valueAxis(ends.flat(2), series[0].unit, Math.max(2, (size.width - left) / 110), true);
  // Bars that carry their values need no axis.
  const tight = { domain: extent([0, ...ends.flat(2)]) as number[], ticks: [0], texts: [""] };
  const { domain, ticks, texts } = labels.length ? tight : measure;
  const x = linear(domain, [
    left,
    size.width -
      widest(
        labels.map((label) => label.text),
        12,
        600,
      ) -
      6,
  ]);
  const edge = (row: number, index: number) => (row + 0.5) * band + ((stacked ? 0 : index) - lanes / 2) * lane;
  const bar = ([from, to]: number[], row: number, index: number) =>
    `M${round(x(from))} ${round(edge(row, index) + 1)}H${round(x(to))}v${round(lane - 2)}H${round(x(from))}z`;
  const marks = [
    ticks.map((tick) => <line key={tick} class={tick ? "rule" : "rule zero"} x1={x(tick)} x2={x(tick)} y2={floor} />),
    tickLabels(
      ticks.map((at, index) => ({ at, text: texts[index] })),
      x,
      floor + 18,
      size.width,
    ),
    series.map((one, index) => (
      <path
        key={one.label}
        d={ends[index].map((span, row) => bar(span, row, index)).join("")}
        style={{ fill: one.color }}
      />
    )),
    labels.map(({ row, lane: index, end, text }) => (
      <text key={`${row} ${index}`} class="value" x={x(Math.max(end, 0)) + 5} y={edge(row, index) + lane / 2 + 4}>
        {text}
      </text>
    )),
    wrapped.map((name, row) =>
      name.map((text, line) => (
        <text
          key={text}
          x={left - 10}
          y={(row + 0.5) * band + 4 + 14 * (line - (name.length - 1) / 2)}
          text-anchor="end"
        >
          {text}
        </text>
      )),
    ),
  ];
  return {
    height: floor + (labels.length ? 0 : 24),
    marks,
    count: names.length,
    find: (_, y) => Math.floor(y / band),
    spot: (row) => ({
      x: size.width / 2,
      y: (row + 1) * band,
      ...tooltip(axis, series, stacked, row),
      highlight: <rect y={row * band} width={size.width} height={band} />,
    }),
  };
}
