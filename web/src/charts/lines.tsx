/** Line, area and scatter panels. */
import { bisectCenter, extent, leastIndex, nice, range } from "d3-array";
import { area, line } from "d3-shape";
import { format } from "../runtime/format";
import { caption, dateTicks, frame, linear, numberTicks, placeTicks, positions, tickLabels } from "./axes";
import { type Axis, linesAt, nameOf, type Panel, round, type Series, type Size } from "./panel";
import { fit } from "./text";

type Point = [x: number, y: number];

function layout(axis: Axis, series: Series[], size: Size, type: "line" | "area" | "scatter") {
  const { kind, at } = positions(axis);
  const named = kind === "number" && !axis.plain;
  const box = frame(
    series.flatMap((one) => one.values),
    series[0].unit,
    size,
    named ? 42 : 24,
    type === "area",
  );
  const inset = kind === "place" || type === "scatter" ? 14 : 4;
  const [first = 0, last = 0] = extent(at as number[]);
  const domain = type === "scatter" && named ? nice(first, last, Math.max(2, size.width / 80)) : [first, last];
  const x = linear(domain, [box.left + inset, size.width - inset]);
  const room = size.width - box.left;
  const ticks =
    kind === "number"
      ? numberTicks(axis, domain, room)
      : kind === "date"
        ? dateTicks(domain, at.length, room)
        : placeTicks(axis, room);
  const axes = (
    <>
      {box.grid}
      {tickLabels(ticks, x, box.floor + 18, size.width)}
      {named && (
        <text x={box.left + room / 2} y={size.height - 4} text-anchor="middle">
          {fit(caption(axis.label, axis.unit), room)}
        </text>
      )}
    </>
  );
  const rows = range(at.length)
    .filter((row) => at[row] !== null)
    .sort((a, b) => Number(at[a]) - Number(at[b]));
  const title = (row: number) => (named ? `${axis.label} ` : "") + nameOf(axis, axis.values[row]);
  return { ...box, axes, rows, title, xs: rows.map((row) => x(Number(at[row]))) };
}

/** Of the points in one column of pixels, only the first, lowest, highest and last can be seen. */
function thin(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (let start = 0, end = 0; start < points.length; start = end) {
    let [low, high] = [start, start];
    for (; end < points.length && Math.round(points[end][0]) === Math.round(points[start][0]); end++) {
      if (points[end][1] < points[low][1] || Number.isNaN(points[low][1])) low = end;
      if (points[end][1] > points[high][1] || Number.isNaN(points[high][1])) high = end;
    }
    for (const index of [...new Set([start, low, high, end - 1])].sort((a, b) => a - b)) kept.push(points[index]);
  }
  return kept;
}

const dots = (points: Point[]) => points.map(([x, y]) => `M${round(x)} ${round(y)}h0`).join("");
const present = (point?: Point) => point !== undefined && !Number.isNaN(point[1]);

export function lines(axis: Axis, series: Series[], size: Size, type: "line" | "area"): Panel {
  const { axes, rows, xs, y, top, floor, title } = layout(axis, series, size, type);
  const height = (one: Series, row: number) => y(one.values[row] ?? Number.NaN);
  const marks = series.map((one, index) => {
    const points = thin(rows.map((row, place) => [xs[place], height(one, row)]));
    const alone = (place: number) =>
      rows.length <= size.width / 24 || !(present(points[place - 1]) || present(points[place + 1]));
    return (
      <g key={one.label} style={{ color: one.color }}>
        {type === "area" && (
          <path
            class="area"
            d={
              area()
                .defined(present)
                .y0(y(0))
                .y1(([, y]) => y)
                .digits(1)(points) ?? ""
            }
          />
        )}
        <path
          class="line"
          stroke-width={rows.length > 1000 ? 1 : rows.length > 200 ? 1.5 : 2.25}
          stroke-dasharray={index > 7 ? "5 5" : undefined}
          d={line().defined(present).digits(1)(points) ?? ""}
        />
        <path class="line" stroke-width={6} d={dots(points.filter((point, place) => present(point) && alone(place)))} />
      </g>
    );
  });
  return {
    height: size.height,
    marks: [axes, marks],
    count: rows.length,
    find: (x) => bisectCenter(xs, x),
    spot(place) {
      const [row, x] = [rows[place], xs[place]];
      const drawn = series.filter((one) => one.values[row] !== null);
      const highlight = [
        <line key="" class="rule zero" x1={x} x2={x} y1={top} y2={floor} />,
        drawn.map((one) => <circle key={one.label} cx={x} cy={height(one, row)} r={5} style={{ fill: one.color }} />),
      ];
      return { x, y: top, title: title(row), lines: linesAt(series, row), highlight };
    },
  };
}

export function scatter(axis: Axis, series: Series[], size: Size): Panel {
  const { axes, rows, xs, y, title } = layout(axis, series, size, "scatter");
  const all = series.flatMap((one) =>
    rows.flatMap((row, place) => (one.values[row] === null ? [] : { one, row, x: xs[place], y: y(one.values[row]) })),
  );
  const width = all.length > 5000 ? 3 : all.length > 300 ? 5 : 9;
  const marks = series.map((one) => {
    // Dots that would cover each other are drawn once.
    const cell = (pixels: number) => Math.round(pixels / (width > 3 ? 1 : 2));
    const seen = new Map<number, Point>();
    for (const dot of all) if (dot.one === one) seen.set(cell(dot.x) * 4096 + cell(dot.y), [dot.x, dot.y]);
    // One path of many overlapping dots takes far longer to paint than many short ones.
    const points = [...seen.values()];
    return (
      <g key={one.label} style={{ color: one.color }} stroke-width={width} stroke-opacity={0.75}>
        {range(0, points.length, 100).map((start) => (
          <path key={start} class="line" d={dots(points.slice(start, start + 100))} />
        ))}
      </g>
    );
  });
  return {
    height: size.height,
    marks: [axes, marks],
    count: all.length,
    find: (x, y) => leastIndex(all, (dot) => (dot.x - x) ** 2 + (dot.y - y) ** 2) ?? 0,
    spot(place) {
      const { one, row, x, y } = all[place];
      const across = axis.names ? [{ label: axis.label, value: nameOf(axis, axis.values[row]) }] : [];
      return {
        x,
        y,
        title: axis.names ? format(axis.names[row]) : title(row),
        lines: [...across, ...linesAt([one], row)],
        highlight: <circle cx={x} cy={y} r={6} style={{ fill: one.color }} />,
      };
    },
  };
}
