/** Flows between stages, as wide as their size. */
import { group, max, range, sum } from "d3-array";
import { SankeyChart } from "echarts/charts";
import { use } from "echarts/core";
import { color } from "../colors";
import { fitting } from "../labels";
import { type ChartData, fading, leftOut, linesAt, nameOf, type Panel, type Size, VALUE_LABEL } from "../panel";
import { widest, wrapAll } from "../text";

use(SankeyChart);

const [LINE, NODE] = [14, 10];

/** Each name's stage: one past the last that flows into it. */
function stagesOf(names: string[], flows: { from: string; to: string }[]): number[] {
  const known = new Map<string, number>();
  const stageOf = (name: string): number => {
    if (!known.has(name)) known.set(name, max(flows, ({ from, to }) => (to === name ? stageOf(from) + 1 : 0)) ?? 0);
    return known.get(name) as number;
  };
  return names.map(stageOf);
}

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
  const sizes = names.map((name) => Math.max(through(name, "from"), through(name, "to")));
  const found = stagesOf(names, flows);
  const last = max(found) ?? 0;
  const stages = names.map((name, at) => (through(name, "from") ? found[at] : last));
  // Every label stands to the right of its node, in room that no other can reach.
  const room = size.width / (last + 1) - NODE - 8;
  const amounts = fitting([{ ...one, values: sizes }], room);
  const labels = wrapAll(names, room).map((name, at) => name.split("\n").concat(amounts[at] ?? []));
  const gap = LINE * (max(labels, (lines) => lines.length) ?? 1);
  const right = widest(labels.filter((_, at) => stages[at] === last).flat(), 12, 600) + 8;
  const height = Math.max(size.height, (gap + 16) * (max(group(stages, Number).values(), (own) => own.length) ?? 0));
  const nodes = labels.map((lines, at) => ({
    name: String(at),
    itemStyle: { color: color(at) },
    label: { formatter: () => lines.join("\n") },
  }));
  const series = {
    type: "sankey",
    ...{ left: 0, right, top: gap / 2, bottom: gap / 2, nodeWidth: NODE, nodeGap: gap + 2, draggable: false },
    label: { ...VALUE_LABEL, fontWeight: 400, lineHeight: LINE, textBorderWidth: 2 },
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
    unit: one.unit,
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
