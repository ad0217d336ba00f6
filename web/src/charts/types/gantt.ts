/** Tasks as bars from their start to their end. An event with no end is a dot. */
import { max, range } from "d3-array";
import { acrossScale, depthOf, frame, namesDown, overhang, positions, valueAxis } from "../axes";
import { picking } from "../bands";
import { color, MUTED } from "../colors";
import { lengthOf, momentName } from "../moments";
import { type ChartData, fading, leftOut, nameOf, type Panel, type Size, STILL } from "../panel";
import { widthOf } from "../text";
import "./bars";
import "./scatter";

export function gantt(data: ChartData, size: Size): Panel {
  const { axis, others = [] } = data;
  const [rows, down] = [range(axis.values.length), namesDown(axis, size.width)];
  // Its numbers are points in time, such as years or weeks, and no amounts.
  const all = { ...others[0], plain: !others[0].unit, values: others.flatMap((column) => column.values) };
  const { at, kind } = positions(all);
  const written = (place: number) => momentName(all.values, place, true) ?? nameOf(all, place);
  // A task takes all of the day, the month or the year that it ends in.
  const lasts = (place: number) => (kind === "date" ? lengthOf(all.values[place]) : Number(all.kind === "year"));
  const spans = rows.map((row) => {
    const [start, end] = [at[row], at[rows.length + row]];
    return start != null && end != null ? [start, end + lasts(rows.length + row)] : [start ?? end ?? []].flat();
  });
  const scale = acrossScale(all, size.width - down.left, true);
  scale.domain[1] = Math.max(scale.domain[1], max(spans.flat()) ?? 0);
  const band = Math.max(down.least, 24, Math.min(38, (size.height - 40) / rows.length));
  const bottom = depthOf(scale.texts) + (scale.name ? 18 : 0);
  const height = Math.ceil(band * rows.length + bottom);
  const grid = frame({ ...size, height }, 0, overhang(scale), bottom, down.left);
  const faded = (row: number) => ({ color: color(0), borderRadius: 4, opacity: fading(data, row) });
  const shape = { ...STILL, type: "bar", stack: "all", stackStrategy: "all", barWidth: Math.min(18, band - 8) };
  const dot = (row: number) => {
    const text = written(at[row] === null ? rows.length + row : row);
    const left = (grid.width * (scale.domain[1] - spans[row][0])) / (scale.domain[1] - scale.domain[0]);
    const label = {
      show: Math.max(left, grid.width - left) >= widthOf(text) + 12,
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
        value: end === undefined ? null : end - start,
        itemStyle: faded(row),
      })),
    },
    { ...STILL, type: "scatter", symbolSize: 11, data: rows.filter((row) => spans[row].length === 1).map(dot) },
  ];
  const about = (row: number) => ({
    title: nameOf(axis, row),
    lines: others.map(({ label, values }, column) => ({
      label,
      value: values[row] === null ? "–" : written(column * rows.length + row),
    })),
  });
  return {
    option: { grid, xAxis: valueAxis(scale, { name: scale.name }), yAxis: down.option, series },
    height,
    note: leftOut(spans.filter((span) => !span.length).length),
    ...picking(grid, rows.length, true, about),
  };
}
