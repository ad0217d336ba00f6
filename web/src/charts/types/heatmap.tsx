/** A shaded cell for each row and series. */

import { group } from "d3-array";
import { HeatmapChart } from "echarts/charts";
import { use } from "echarts/core";
import { t } from "../../runtime/session";
import { categoryAxis, depthOf, frame, namesDown, placeLabels } from "../axes";
import { inkOn, SURFACE, TEXT } from "../colors";
import { fitting } from "../labels";
import { type ChartData, fading, finest, nameOf, type Panel, type Size, STILL, shown } from "../panel";
import { shades } from "../shades";
import { fitAll, widest } from "../text";
import { caption } from "../units";

use(HeatmapChart);

export function heatmap(data: ChartData, size: Size): Panel {
  const { axis, series } = data;
  const [down, rows] = [namesDown(axis, size.width), axis.values.length];
  const byUnit = group(series, ({ unit }) => unit);
  const isMixed = byUnit.size > 1;
  const across = { label: "", unit: "", values: series.map(({ label, unit }) => caption(label, isMixed ? unit : "")) };
  const [width, names] = [(size.width - down.left) / series.length, placeLabels(across, size.width - down.left)];
  // Names that are too long for their columns stand on end, so that none is left out.
  const onEnd = !names.isWhole && width >= 14 && widest(across.values) > 30;
  const upright = {
    ticks: [...series.keys()],
    texts: fitAll(
      series.map((_, at) => nameOf(across, at)),
      90,
    ),
  };
  const xAxis = categoryAxis(series.length, onEnd ? upright : names, { position: "top" }, TEXT);
  const top = onEnd ? widest(upright.texts) + 12 : depthOf(names.texts);
  const tall = Math.max(down.least, Math.min(48, (size.height - top - 28) / rows));
  const bottom = isMixed ? 0 : 28;
  const height = Math.ceil(top + tall * rows + bottom);
  const grid = frame({ ...size, height }, top, 0, bottom, down.left);
  const values = axis.values.flatMap((_, row) => series.map((one) => one.values[row]));
  const scales = new Map([...byUnit].map(([unit, own]) => [unit, shades(own.flatMap((column) => column.values))]));
  const scaleOf = (column: number) => scales.get(series[column].unit) as ReturnType<typeof shades>;
  const labels = fitting(series, width - 8);
  const cellOf = (place: number) => [place % series.length, Math.floor(place / series.length)];
  const cells = values.map((value, place) => {
    const [column, row] = cellOf(place);
    const fill = value === null ? SURFACE : scaleOf(column).fill(value);
    return {
      value: [column, row, value ?? 0],
      itemStyle: { color: fill, opacity: fading(data, row) },
      label: { color: inkOn(fill), formatter: () => labels[column * rows + row] },
    };
  });
  const itemStyle = { borderColor: SURFACE, borderWidth: width > 12 ? 2 : 0.5, borderRadius: width > 12 ? 4 : 0 };
  return {
    option: {
      grid,
      xAxis: { ...xAxis, axisLabel: { ...xAxis.axisLabel, rotate: onEnd ? 90 : 0 } },
      yAxis: down.option,
      series: {
        ...STILL,
        type: "heatmap",
        itemStyle,
        label: { show: labels.length > 0, fontWeight: 550 },
        data: cells,
      },
    },
    height,
    ...(isMixed
      ? { note: t({ en: "Each unit is shaded on its own scale.", ko: "단위마다 따로 색을 입혔습니다." }) }
      : { key: scaleOf(0).key(finest(series).show, size.width < 420 ? 0 : down.left, height - 14) }),
    count: values.length,
    find: (x, y) =>
      x < grid.left || y < top || y >= top + grid.height
        ? undefined
        : Math.floor((y - top) / tall) * series.length + Math.floor((x - grid.left) / width),
    spot(place) {
      const [column, row] = cellOf(place);
      const [x, y] = [grid.left + column * width, top + row * tall];
      const highlight = <rect class="edge" x={x + 1} y={y + 1} width={width - 2} height={tall - 2} rx={3} />;
      const lines = [
        { label: isMixed ? series[column].label : nameOf(across, column), value: shown(series[column], row) },
      ];
      return { row, x: x + width / 2, y: y + tall, title: nameOf(axis, row), lines, highlight };
    },
  };
}
