/** A shaded cell for each row and series. */
import { HeatmapChart } from "echarts/charts";
import { use } from "echarts/core";
import { categoryAxis, depthOf, frame, namesDown, placeLabels } from "../axes";
import { type ChartData, fading, nameOf, type Panel, type Size, STILL, SURFACE, shown, TEXT } from "../panel";
import { shades } from "../shades";
import { fit, widest } from "../text";
import { fitting } from "./bars";

use(HeatmapChart);

export function heatmap(data: ChartData, size: Size): Panel {
  const { axis, series } = data;
  const [down, rows] = [namesDown(axis, size.width), axis.values.length];
  const across = { label: "", unit: "", values: series.map((one) => one.label) };
  const [width, names] = [(size.width - down.left) / series.length, placeLabels(across, size.width - down.left)];
  // Names that are too long for their columns stand on end, so that none is left out.
  const onEnd = !names.isWhole && width >= 14 && widest(across.values) > 30;
  const upright = { ticks: [...series.keys()], texts: series.map((_, at) => fit(nameOf(across, at), 90)) };
  const xAxis = categoryAxis(series.length, onEnd ? upright : names, { position: "top" }, TEXT);
  const top = onEnd ? widest(upright.texts) + 12 : depthOf(names.texts);
  const tall = Math.max(down.least, Math.min(48, (size.height - top - 28) / rows));
  const height = Math.ceil(top + tall * rows + 28);
  const grid = frame({ ...size, height }, top, 0, 28, down.left);
  const values = axis.values.flatMap((_, row) => series.map((one) => one.values[row]));
  const [{ fill, ink, key }, labels] = [shades(values), fitting(values, series[0], width - 8)];
  const cellOf = (place: number) => [place % series.length, Math.floor(place / series.length)];
  const cells = values.map((value, place) => ({
    value: [...cellOf(place), value ?? 0],
    itemStyle: { color: value === null ? "transparent" : fill(value), opacity: fading(data, cellOf(place)[1]) },
    label: { color: value === null ? TEXT : ink(value), formatter: () => labels[place] },
  }));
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
    key: key(series[0].show, size.width < 420 ? 0 : down.left, height - 14),
    count: values.length,
    find: (x, y) =>
      x < grid.left || y < top || y >= top + grid.height
        ? undefined
        : Math.floor((y - top) / tall) * series.length + Math.floor((x - grid.left) / width),
    spot(place) {
      const [column, row] = cellOf(place);
      const [x, y] = [grid.left + column * width, top + row * tall];
      const highlight = <rect class="edge" x={x + 1} y={y + 1} width={width - 2} height={tall - 2} rx={3} />;
      const lines = [{ label: nameOf(across, column), value: shown(series[column], row) }];
      return { row, x: x + width / 2, y: y + tall, title: nameOf(axis, row), lines, highlight };
    },
  };
}
