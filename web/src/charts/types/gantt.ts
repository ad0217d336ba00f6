/** Tasks as bars from their start to their end. An event with no end is a dot. */
import { range } from "d3-array";
import { acrossScale, depthOf, frame, namesDown, overhang, positions, valueAxis } from "../axes";
import { picking } from "../bands";
import { momentsOf } from "../moments";
import { type ChartData, color, fading, leftOut, MUTED, nameOf, type Panel, type Size, STILL } from "../panel";
import { widthOf } from "../text";
import "./bars";
import "./scatter";

const DAY = 86_400_000;

export function gantt(data: ChartData, size: Size): Panel {
  const { axis, others = [] } = data;
  const [rows, down] = [range(axis.values.length), namesDown(axis, size.width)];
  const all = { ...others[0], values: others.flatMap((one) => one.values) };
  const { at } = positions(all);
  // A task that ends on a day takes all of that day.
  const extra = momentsOf(all.values)?.grain === "day" && others.length > 1 ? DAY : 0;
  const spans = rows.map((row) => [at[row], at[rows.length + row]].filter((one) => one != null).sort((a, b) => a - b));
  const scale = acrossScale(all, size.width - down.left, true);
  scale.domain[1] += extra;
  const band = Math.max(down.least, 24, Math.min(38, (size.height - 40) / rows.length));
  const bottom = depthOf(scale.texts) + (scale.name ? 18 : 0);
  const height = Math.ceil(band * rows.length + bottom);
  const grid = frame({ ...size, height }, 0, overhang(scale), bottom, down.left);
  const faded = (row: number) => ({ color: color(0), borderRadius: 4, opacity: fading(data, row) });
  const shape = { ...STILL, type: "bar", stack: "all", stackStrategy: "all", barWidth: Math.min(18, band - 8) };
  const dot = (row: number) => {
    const text = nameOf(others[at[row] === null ? 1 : 0], row);
    const left = (grid.width * (scale.domain[1] - spans[row][0])) / (scale.domain[1] - scale.domain[0]);
    const label = {
      show: true,
      color: MUTED,
      position: left < widthOf(text) + 12 ? "left" : "right",
      formatter: () => text,
    };
    return { value: [spans[row][0], row], itemStyle: faded(row), label };
  };
  const series = [
    { ...shape, color: "transparent", data: spans.map((span) => (span.length > 1 ? span[0] : null)) },
    {
      ...shape,
      barMinHeight: 3,
      data: spans.map(([start, end], row) => ({
        value: end === undefined ? null : end - start + extra,
        itemStyle: faded(row),
      })),
    },
    { ...STILL, type: "scatter", symbolSize: 11, data: rows.filter((row) => spans[row].length === 1).map(dot) },
  ];
  const about = (row: number) => ({
    title: nameOf(axis, row),
    lines: others.map((one) => ({ label: one.label, value: one.values[row] === null ? "–" : nameOf(one, row) })),
  });
  return {
    option: { grid, xAxis: valueAxis(scale, { name: scale.name }), yAxis: down.option, series },
    height,
    note: leftOut(spans.filter((span) => !span.length).length),
    ...picking(grid, rows.length, true, about),
  };
}
