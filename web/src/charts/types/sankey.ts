/** Flows between stages, as wide as their size. */
import { range, sum } from "d3-array";
import { SankeyChart } from "echarts/charts";
import { use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { type ChartData, color, fading, leftOut, linesAt, nameOf, type Panel, type Size, VALUE_LABEL } from "../panel";
import { fit } from "../text";

use([SankeyChart, LabelLayout]);

export function sankey(data: ChartData, size: Size): Panel {
  const {
    axis,
    others: [ends] = [],
    series: [one],
  } = data;
  const rows = range(one.values.length).filter((row) => one.values[row]);
  const flows = rows.map((row) => ({ row, from: nameOf(axis, row), to: nameOf(ends, row), value: one.values[row] }));
  const names = [...new Set([...flows.map(({ from }) => from), ...flows.map(({ to }) => to)])];
  const through = (name: string, end: "from" | "to") => sum(flows, (flow) => (flow[end] === name ? flow.value : 0));
  const amount = (name: string) => one.show(Math.max(through(name, "from"), through(name, "to")));
  const last = names.filter((name) => !through(name, "from"));
  const height = Math.max(size.height, 30 * Math.max(last.length, names.filter((name) => !through(name, "to")).length));
  const nodes = names.map((name, at) => ({
    name: String(at),
    itemStyle: { color: color(at) },
    label: {
      position: last.includes(name) ? "left" : "right",
      formatter: () => `${fit(name, size.width / 4)}${size.width < 520 ? "\n" : "  "}${amount(name)}`,
    },
  }));
  const series = {
    type: "sankey",
    ...{ left: 0, right: 0, top: 12, bottom: 12, nodeWidth: 10, nodeGap: 16, draggable: false },
    label: { ...VALUE_LABEL, textBorderWidth: 2 },
    labelLayout: { hideOverlap: true },
    emphasis: { itemStyle: { color: "inherit" }, lineStyle: { opacity: 0.6 } },
    data: nodes,
    links: flows.map(({ row, from, to, value }) => ({
      source: String(names.indexOf(from)),
      target: String(names.indexOf(to)),
      value,
      lineStyle: { color: color(names.indexOf(from)), opacity: 0.3 * fading(data, row) },
    })),
  };
  return {
    option: { series },
    height,
    note: leftOut(one.values.filter((value) => value === null).length),
    count: flows.length,
    hit: ({ dataType, dataIndex }) => (dataType === "edge" ? dataIndex : undefined),
    spot(place) {
      const { row, from, to } = flows[place];
      return {
        row,
        title: `${from} → ${to}`,
        lines: linesAt([{ ...one, color: "" }], row),
        item: { dataType: "edge", dataIndex: place },
      };
    },
  };
}
