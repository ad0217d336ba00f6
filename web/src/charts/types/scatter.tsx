/** Points, and bubbles whose area is a third value. */
import { leastIndex, max, range } from "d3-array";
import { ScatterChart } from "echarts/charts";
import { use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { t } from "../../runtime/session";
import { positions, references } from "../axes";
import { MUTED, SURFACE } from "../colors";
import { overPlane } from "../overlays";
import { type ChartData, fading, leftOut, linesAt, nameOf, type Panel, type Series, type Size, STILL } from "../panel";
import { fit, fitAll, widthOf } from "../text";
import { caption } from "../units";
import { plane } from "./lines";

use([ScatterChart, LabelLayout]);

const MAX_NAMED = 40;
/** Past this many, a series' points are drawn as one shape. */
const MANY = 1500;

function points(data: ChartData, size: Size, sizes?: Series): Panel {
  const { axis } = data;
  const { at } = positions(axis);
  const name = data.series.length === 1 ? fit(caption(data.series[0].label, data.series[0].unit), size.width) : "";
  const { option, x, y } = plane(data, size, { padded: true, name });
  const rows = range(at.length).filter((row) => at[row] !== null && sizes?.values[row] !== null);
  rows.sort((a, b) => Number(at[a]) - Number(at[b]));
  const all = data.series.flatMap((one) =>
    rows.flatMap((row) => (one.values[row] === null ? [] : { one, row, x: x(Number(at[row])), y: y(one.values[row]) })),
  );
  const dots = data.series.every(({ line }) => line) ? all : all.filter(({ one }) => !one.line);
  const largest = max(sizes?.values ?? [], (value) => value) || 1;
  const width = (row: number) =>
    sizes
      ? Math.max(4, Math.min(52, size.width / 10) * Math.sqrt(Number(sizes.values[row]) / largest))
      : dots.length > 5000
        ? 3
        : dots.length > 300
          ? 5
          : 9;
  const named = axis.names && { label: "", unit: "", values: axis.names };
  const title = (row: number) => (named ? nameOf(named, row) : `${axis.label} ${nameOf(axis, row)}`);
  const names = named && dots.length <= MAX_NAMED ? fitAll(range(at.length).map(title), 110) : [];
  /** The side of a point that has room for its name. On another point, the name would be taken for that one's. */
  const sideOf = (dot: (typeof dots)[number]) => {
    const half = widthOf(names[dot.row]) / 2 + 5;
    return ["right", "left"].find((side) => {
      const middle = dot.x + (side === "right" ? 1 : -1) * (width(dot.row) / 2 + half);
      const isClear = ({ x, y, row }: typeof dot) =>
        row === dot.row || Math.max(Math.abs(x - middle) - half, Math.abs(y - dot.y) - 6) > width(row) / 2;
      return middle - half > option.grid.left && middle + half < size.width && dots.every(isClear);
    });
  };
  const series = data.series.map((one, index) => {
    const own = all.filter((dot) => dot.one === one);
    const common = { ...STILL, clip: false, ...(index ? {} : references(data)) };
    const pairs = own.map(({ row }) => [at[row], one.values[row]]);
    if (one.line) return { ...common, type: "line", color: one.color, showSymbol: own.length < 2, data: pairs };
    const item = (dot: (typeof dots)[number]) => {
      const { row } = dot;
      const position = names[row] && sideOf(dot);
      return {
        value: [at[row], one.values[row]],
        symbolSize: width(row),
        label: { show: Boolean(position), formatter: () => names[row], position, color: MUTED, opacity: 1 },
        itemStyle: { opacity: 0.75 * fading(data, row) },
      };
    };
    const large = own.length > MANY && !sizes;
    return {
      ...common,
      type: "scatter",
      large,
      largeThreshold: MANY,
      symbolSize: width(0),
      itemStyle: { color: one.color, opacity: 0.6, borderColor: SURFACE, borderWidth: sizes ? 1 : 0 },
      labelLayout: { hideOverlap: true },
      data: large ? pairs : own.map(item),
    };
  });
  const area =
    sizes && t({ en: `Area: ${caption(sizes.label, sizes.unit)}.`, ko: `크기: ${caption(sizes.label, sizes.unit)}.` });
  return {
    option: { ...option, series },
    height: size.height,
    key: overPlane(data.series, rows, (row) => x(Number(at[row])), y, true),
    note: [area, leftOut(at.length - new Set(all.map((dot) => dot.row)).size)].filter(Boolean).join(" "),
    count: dots.length,
    find: (x, y) => leastIndex(dots, (dot) => (dot.x - x) ** 2 + (dot.y - y) ** 2),
    spot(place) {
      const { one, row, x, y } = dots[place];
      const across = axis.names ? [{ label: axis.label, value: nameOf(axis, row) }] : [];
      const told = data.series.filter((other) => other === one || (other.line && other.values[row] !== null));
      const lines = [...across, ...linesAt(sizes ? [one, { ...sizes, color: "" }] : told, row)];
      return {
        row,
        x,
        y,
        title: title(row),
        lines,
        highlight: <circle cx={x} cy={y} r={width(row) / 2 + 2} fill={one.color} />,
      };
    },
  };
}

export const scatter = Object.assign((data: ChartData, size: Size) => points(data, size), { legend: true });

export const bubble = (data: ChartData, size: Size) =>
  points({ ...data, series: data.series.slice(0, 1) }, size, data.series[1]);
