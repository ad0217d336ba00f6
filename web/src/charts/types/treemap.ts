/** Parts of a whole as rectangles. With two columns of names, the first groups and colours them. */
import { groups, range, sum } from "d3-array";
import { TreemapChart } from "echarts/charts";
import { use } from "echarts/core";
import { compact } from "../../runtime/format";
import {
  type ChartData,
  color,
  EDGED,
  fading,
  leftOut,
  mix,
  nameOf,
  type Panel,
  type Size,
  SURFACE,
  share,
  TEXT,
} from "../panel";
import { tickUnit } from "../units";

use(TreemapChart);

export function treemap(data: ChartData, size: Size): Panel {
  const {
    axis,
    others: [parts] = [],
    series: [{ values, show, unit }],
  } = data;
  const rows = range(values.length)
    .filter((row) => values[row])
    .sort((a, b) => Number(values[b]) - Number(values[a]));
  const total = sum(values);
  const area = (row: number) => (Number(values[row]) / total) * size.width * size.height;
  const leaf = (row: number, hue: string) => ({
    name: String(row),
    value: values[row],
    itemStyle: { color: mix(hue, fading(data, row) * 0.42) },
    label: {
      // A rectangle that is too small for a word has only its tooltip.
      show: area(row) > 3000,
      formatter: () =>
        `${nameOf(parts ?? axis, row)}\n${area(row) > 16_000 ? show(Number(values[row])) : compact(Number(values[row]), tickUnit(unit), 3)}`,
    },
  });
  const nodes = parts
    ? groups(rows, (row) => axis.values[row]).map(([, own], at) => ({
        name: `group ${at}`,
        upperLabel: { show: true, height: 20, color: TEXT, fontWeight: 600, formatter: () => nameOf(axis, own[0]) },
        children: own.map((row) => leaf(row, color(at))),
      }))
    : rows.map((row, at) => leaf(row, color(rows.length > 8 ? 0 : at)));
  const series = {
    type: "treemap",
    animation: false,
    ...{ left: 0, top: 0, right: 0, bottom: 0, roam: false, nodeClick: false, breadcrumb: { show: false } },
    label: { position: "insideTopLeft", color: TEXT, lineHeight: 16, padding: 4, ellipsis: "…" },
    itemStyle: { borderColor: SURFACE, gapWidth: 2, borderRadius: 3 },
    levels: [{ itemStyle: { gapWidth: parts ? 6 : 2 } }],
    emphasis: { itemStyle: { ...EDGED.itemStyle, borderColor: SURFACE, opacity: 0.7 } },
    data: nodes,
  };
  return {
    option: { series },
    height: size.height,
    note: leftOut(values.filter((value) => value === null).length),
    count: rows.length,
    hit: ({ name }) => (/^\d+$/.test(name) ? rows.indexOf(Number(name)) : undefined),
    spot(place) {
      const row = rows[place];
      const title = [axis, ...(parts ? [parts] : [])].map((one) => nameOf(one, row)).join(" · ");
      return {
        row,
        title,
        lines: [{ label: share(Number(values[row]), total), value: show(Number(values[row])) }],
        item: { name: String(row) },
      };
    },
  };
}
