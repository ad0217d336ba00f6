/** Counts in bins, which the server made: each row has a bin's two ends and its count. */
import { sum } from "d3-array";
import { exact } from "../../runtime/format";
import { BASELINE, frame, marginOf, overhang, references, tickTexts, valueAxis, valueScale } from "../axes";
import { picking } from "../bands";
import { type ChartData, type Panel, type Size, STILL, share } from "../panel";
import { fit, widest } from "../text";
import { caption } from "../units";
import "./bars";

export function histogram(data: ChartData, size: Size): Panel {
  const {
    axis,
    series: [ends, counts],
  } = data;
  const edges = [axis.values[0], ...ends.values] as number[];
  const up = valueScale(counts.values, "", size.height - 60, true);
  const bin = (size.width - marginOf(up) - 20) / counts.values.length;
  const needed = (widest(tickTexts(edges, axis.unit)) + 18) / bin;
  const every = [1, 2, 5, 10, 20].find((one) => one >= needed) ?? 20;
  const round = edges.filter((edge) => Math.round(edge / (edges[1] - edges[0])) % every === 0);
  const across = { domain: [edges[0], edges[edges.length - 1]], ticks: round, texts: tickTexts(round, axis.unit) };
  const left = Math.max(marginOf(up), overhang({ texts: across.texts.slice(0, 1) }));
  const grid = frame(size, data.marks?.length ? 22 : 12, overhang(across), 44, left);
  const series = {
    ...STILL,
    type: "bar",
    color: "var(--series-1)",
    barWidth: grid.width / counts.values.length - 1.5,
    data: counts.values.map((count, row) => [(edges[row] + edges[row + 1]) / 2, count]),
    ...references(data, across.domain, ends.unit, true),
  };
  const name = fit(caption(axis.label, axis.unit), grid.width);
  const xAxis = valueAxis(across, { name, axisLine: BASELINE, splitLine: { show: false } });
  const about = (row: number) => ({
    row: undefined,
    title: `${exact(edges[row], axis.unit)} ≤ ${axis.label} < ${exact(edges[row + 1], axis.unit)}`,
    lines: [
      { label: share(Number(counts.values[row]), sum(counts.values)), value: counts.show(Number(counts.values[row])) },
    ],
  });
  return {
    option: { grid, xAxis, yAxis: valueAxis(up), series },
    height: size.height,
    ...picking(grid, counts.values.length, false, about),
  };
}
