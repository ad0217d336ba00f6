/** A spoke for each row and a shape for each series. All spokes share one scale. */
import { RadarChart } from "echarts/charts";
import { use } from "echarts/core";
import { valueScale } from "../axes";
import { BORDER, type ChartData, linesAt, nameOf, type Panel, type Size, STILL, TEXT } from "../panel";
import { widest, wrap } from "../text";

use(RadarChart);

export function radar(data: ChartData, size: Size): Panel {
  const { axis, series } = data;
  const { domain, ticks, texts } = valueScale(
    series.flatMap((one) => one.values),
    series[0].unit,
    190,
    true,
  );
  const names = axis.values.map((_, row) => wrap(nameOf(axis, row), Math.min(130, size.width * 0.22)));
  const radius = Math.min(size.height / 2 - 30, size.width / 2 - widest(names.flat()) - 10);
  const [x, y, turn] = [size.width / 2, radius + 34, (2 * Math.PI) / names.length];
  const lineStyle = { color: BORDER };
  const option = {
    radar: {
      center: [x, y],
      radius,
      clockwise: true,
      splitNumber: ticks.length - 1,
      indicator: names.map((name) => ({ name: name.join("\n"), min: domain[0], max: domain[1] })),
      axisName: { color: TEXT },
      axisNameGap: 8,
      ...{ splitArea: { show: false }, splitLine: { lineStyle }, axisLine: { lineStyle } },
    },
    series: {
      ...STILL,
      type: "radar",
      symbolSize: 5,
      data: series.map(({ values, color }) => ({
        value: values,
        itemStyle: { color },
        areaStyle: { color, opacity: 0.1 },
      })),
    },
  };
  const key = texts.map(
    (text, at) =>
      at > 0 && (
        <text key={at} class="ring" x={x + 4} y={y - (radius * at) / (texts.length - 1) + 12}>
          {text}
        </text>
      ),
  );
  return {
    option,
    height: 2 * y,
    key,
    count: names.length,
    find: (across, down) => Math.round(Math.atan2(across - x, y - down) / turn + names.length) % names.length,
    spot(row) {
      const end = { x: x + radius * Math.sin(row * turn), y: y - radius * Math.cos(row * turn) };
      return {
        row,
        ...end,
        title: nameOf(axis, row),
        lines: linesAt(series, row),
        highlight: <line x1={x} y1={y} x2={end.x} y2={end.y} />,
      };
    },
  };
}
radar.legend = true;
