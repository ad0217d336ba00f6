/** Lines and areas. */
import { bisectCenter, range } from "d3-array";
import { LineChart } from "echarts/charts";
import { use } from "echarts/core";
import {
  acrossScale,
  depthOf,
  frame,
  linear,
  marginOf,
  marked,
  overhang,
  positions,
  references,
  valueAxis,
  valueScale,
} from "../axes";
import { overPlane, reachOf } from "../overlays";
import { type ChartData, leftOut, linesAt, nameOf, type Panel, type Size, STILL } from "../panel";

use(LineChart);

/** The axes of a plot with a number, a date or a place along x. */
export function plane(data: ChartData, size: Size, { zero = false, padded = false, name = "" }) {
  const values = [...reachOf(data.series), ...marked(data)];
  const up = valueScale(values, data.series[0].unit, size.height - 50, zero);
  if (padded) {
    const [[low, high], pad] = [up.domain, (up.domain[1] - up.domain[0]) * 0.06];
    up.domain = [low && low - pad, high + pad];
  }
  const across = acrossScale(data.axis, size.width - marginOf(up) - 16, padded);
  const bottom = depthOf(across.texts) + (across.name ? 18 : 0);
  const grid = frame(size, name ? 26 : data.marks?.length ? 20 : 12, overhang(across), bottom, marginOf(up));
  const caption = {
    name,
    nameLocation: "end",
    nameGap: 12,
    nameTextStyle: { align: "left", color: "var(--muted)", padding: [0, 0, 0, -grid.left] },
  };
  const xAxis = valueAxis(across, { name: across.name, ...(padded ? {} : { splitLine: { show: false } }) });
  return {
    option: { grid, xAxis, yAxis: valueAxis(up, name ? caption : {}) },
    x: linear(across.domain, grid.left, grid.width),
    y: linear(up.domain, grid.top + grid.height, -grid.height),
  };
}

export function lines(data: ChartData, size: Size): Panel {
  const { axis } = data;
  const { kind, at } = positions(axis);
  const { option, x, y } = plane(data, size, { zero: data.type === "area" });
  const rows = range(at.length)
    .filter((row) => at[row] !== null)
    .sort((a, b) => Number(at[a]) - Number(at[b]));
  const xs = rows.map((row) => x(Number(at[row])));
  const isSparse = rows.length <= size.width / 28 && data.series.length < 6;
  const series = data.series.map(({ values, color, takesTurns }, index) => {
    const has = (place: number) => (values[rows[place]] ?? null) !== null;
    const isAlone = (place: number) => has(place) && !has(place - 1) && !has(place + 1);
    const hasGaps = values.includes(null);
    return {
      ...STILL,
      type: "line",
      color,
      clip: false,
      connectNulls: takesTurns,
      sampling: rows.length > 4 * size.width && !hasGaps ? "minmax" : undefined,
      lineStyle: {
        width: rows.length > 1000 ? 1 : rows.length > 200 || data.series.length > 8 ? 1.5 : 2.25,
        join: "round",
      },
      areaStyle: data.type === "area" ? { color, opacity: 0.13 } : undefined,
      symbol: "circle",
      symbolSize: 6,
      showSymbol: isSparse || hasGaps,
      data: rows.map((row, place) =>
        hasGaps && !isSparse && !takesTurns && !isAlone(place)
          ? { value: [at[row], values[row]], symbol: "none" }
          : [at[row], values[row]],
      ),
      ...(index ? {} : references(data)),
    };
  });
  const { top, height } = option.grid;
  return {
    option: { ...option, series },
    height: size.height,
    key: overPlane(data.series, rows, (row) => x(Number(at[row])), y),
    note: leftOut(at.length - rows.length),
    count: rows.length,
    find: (x) => bisectCenter(xs, x),
    spot(place) {
      const [row, x] = [rows[place], xs[place]];
      const dots = data.series.map(
        ({ values, color }, index) =>
          values[row] !== null && <circle key={index} cx={x} cy={y(values[row])} r={5} fill={color} />,
      );
      const title = (kind === "number" && !axis.plain ? `${axis.label} ` : "") + nameOf(axis, row);
      const highlight = [<line key="" x1={x} x2={x} y1={top} y2={top + height} />, dots];
      return { row, x, y: top, title, lines: linesAt(data.series, row), highlight };
    },
  };
}
lines.legend = lines.zooms = true;
