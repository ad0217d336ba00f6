/** Bars side by side, stacked, or stacked as shares, and lines over them. */
import { range, sum } from "d3-array";
import { BarChart, LineChart } from "echarts/charts";
import { MarkLineComponent } from "echarts/components";
import { use } from "echarts/core";
import { t } from "../../runtime/session";
import { alignedScale, marginOf, references, valueAxis, valueScale } from "../axes";
import { bands, picking } from "../bands";
import { inkOn, MUTED, SURFACE } from "../colors";
import { fitting } from "../labels";
import { reachOf, whiskers } from "../overlays";
import {
  type ChartData,
  fading,
  finest,
  linesAt,
  nameOf,
  type Panel,
  type Series,
  type Size,
  STILL,
  share,
  VALUE_LABEL,
} from "../panel";
import { widthOf } from "../text";

use([BarChart, LineChart, MarkLineComponent]);

/** Past this many, a series' bars are drawn as one shape. */
const MANY = 400;

/** A row with no value at all has no total either. */
const totalOf = (series: Series[], row: number) =>
  series.some((one) => one.values[row] !== null) ? sum(series, (one) => one.values[row]) : null;

export function bars(whole: ChartData, size: Size): Panel {
  const lineUnits = whole.series.flatMap(({ line, unit }) =>
    line && unit && unit !== whole.series.find((one) => !one.line)?.unit ? unit : [],
  );
  const lineMarks = whole.series.every(({ line }) => line)
    ? []
    : (whole.marks ?? []).filter(({ unit }) => lineUnits.includes(unit));
  const data = { ...whole, marks: whole.marks?.filter((mark) => !lineMarks.includes(mark)) };
  const { axis, type } = data;
  const over = data.series.every((one) => one.line) ? [] : data.series.filter((one) => one.line);
  const given = data.series.filter((one) => !over.includes(one));
  const [rows, isShares, stacked] = [range(axis.values.length), type === "percent", type !== "bar" && given.length > 1];
  const totals = rows.map((row) => totalOf(given, row));
  const heights = given.map(({ values }) =>
    isShares ? values.map((value, row) => value && (100 * value) / Number(totals[row])) : values,
  );
  const pile = (sign: number) => rows.map((row) => sum(heights, (one) => sign * Math.max(0, sign * (one[row] ?? 0))));
  const apart = over.filter(({ unit }) => unit !== given[0].unit || !unit);
  const reach = isShares ? [100] : stacked ? [...pile(1), ...pile(-1)] : reachOf(given);
  const all = [...reach, ...over.flatMap((one) => (apart.includes(one) ? [] : one.values))];
  const second = apart.length
    ? alignedScale(
        [...apart.flatMap((one) => one.values), ...lineMarks.map(({ value }) => value)],
        apart[0].unit,
        valueScale([...all, ...(data.marks ?? []).map((one) => one.value)], "", size.height - 45, true),
      )
    : undefined;

  const lanes = stacked ? 1 : given.length;
  const hasTotal = stacked && !given.some(({ lacksTotal }) => lacksTotal);
  const isBare = isShares || over.length || (stacked && !hasTotal) || given[0].band;
  const told = isBare ? [] : stacked ? [{ ...finest(given), values: totals }] : given;
  const wide = fitting(told, size.width * 0.3);
  const right = second ? marginOf(second) : over.length ? 0 : undefined;
  const layout = bands(data, size, { reach: all, lanes, labels: wide, right, unit: isShares ? "%" : given[0].unit });
  const { option, sideways, band } = layout;
  const labels = sideways ? wide : fitting(told, lanes > 1 ? (band * 0.76) / lanes : band - 4);
  const formatter = (lane: number) => (item: { dataIndex: number }) => labels[lane * rows.length + item.dataIndex];
  const shape = {
    ...STILL,
    type: "bar",
    barMaxWidth: sideways ? 26 : 72,
    barGap: "8%",
    barCategoryGap: band > 4 ? "24%" : "0%",
  };
  const length = sideways ? option.grid.width : option.grid.height;
  const inside = ({ value }: { value: number }) => {
    const [text, along] = [share(value, 100), (value * length) / 100];
    const [wide, tall] = sideways ? [along, band] : [Math.min(72, band * 0.76), along];
    return value && wide > widthOf(text, 12, 600) + 4 && tall > 18 ? text : "";
  };

  const series: object[] = given.map((one, lane) => ({
    ...shape,
    stack: stacked ? "all" : undefined,
    large: rows.length > MANY,
    itemStyle: { color: one.color, borderColor: SURFACE, borderWidth: stacked && band > 12 ? 0.5 : 0 },
    label: {
      ...VALUE_LABEL,
      show: isShares && band > 20,
      position: "inside",
      color: inkOn(one.color),
      textBorderWidth: 0,
      formatter: inside,
    },
    data:
      rows.length > MANY
        ? heights[lane]
        : heights[lane].map((value, row) => ({
            value,
            itemStyle: { opacity: fading(data, row) * (one.band ? 0.55 : 1) },
          })),
    ...(lane ? {} : references(data, layout.across, isShares ? "%" : one.unit, !sideways && wide.length > 0)),
  }));
  // Unseen bars carry the labels, so that a stack's total, a blank and a negative value all stand on the same side.
  for (const lane of labels.length ? range(lanes) : []) {
    if (!stacked) Object.assign(series[lane], { stack: `lane${lane}` });
    const label = {
      ...VALUE_LABEL,
      show: true,
      position: sideways ? "right" : "top",
      distance: 4,
      formatter: formatter(lane),
    };
    const stack = stacked ? "all" : `lane${lane}`;
    series.push({
      ...shape,
      stack,
      stackStrategy: "positive",
      itemStyle: { color: "transparent" },
      label,
      data: rows.map(() => 0),
    });
  }
  for (const one of over) {
    const look = {
      color: one.color,
      lineStyle: { width: 2.5 },
      symbol: "circle",
      symbolSize: band > 14 ? 7 : 4,
      showSymbol: band > 14 || one.values.includes(null), // a point between two gaps has no line
      showAllSymbol: true,
    };
    const marks = one === apart[0] ? references({ ...data, marks: lineMarks }, undefined, one.unit) : {};
    series.push({
      ...STILL,
      ...look,
      ...marks,
      type: "line",
      z: 4,
      yAxisIndex: Number(apart.includes(one)),
      data: one.values,
    });
  }
  if (second)
    option.yAxis.push(
      valueAxis(
        second,
        { splitLine: { show: false } },
        apart.length > 1 ? MUTED : `color-mix(in srgb, ${apart[0].color} 65%, var(--text))`,
      ) as never,
    );

  const about = (row: number) => {
    const lines = linesAt(data.series, row);
    for (const [at, { values }] of isShares ? given.entries() : [])
      if (values[row] !== null) lines[at].value += ` · ${share(values[row], totals[row] ?? 0)}`;
    const total = totals[row];
    if (hasTotal && total !== null)
      lines.splice(given.length, 0, { label: t({ en: "Total", ko: "합계" }), value: finest(given).show(total) });
    return { title: nameOf(axis, row), lines };
  };
  return {
    option: { ...option, series },
    height: layout.height,
    key: whiskers(given[0], layout.middle, layout.place, sideways),
    ...picking(option.grid, rows.length, sideways, about),
  };
}
bars.legend = bars.zooms = true;
