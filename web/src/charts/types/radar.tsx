/** A spoke for each row and a shape for each series. All spokes share one scale. */
import { RadarComponent } from "echarts/components";
import { use } from "echarts/core";
import { linear, valueScale } from "../axes";
import { BORDER, TEXT } from "../colors";
import { type ChartData, linesAt, nameOf, type Panel, type Size } from "../panel";
import { widest, wrapAll } from "../text";

use(RadarComponent);

export function radar(data: ChartData, size: Size): Panel {
  const { axis, series } = data;
  const { domain, ticks, texts } = valueScale(
    series.flatMap((one) => one.values),
    series[0].unit,
    190,
    true,
  );
  const names = wrapAll(
    axis.values.map((_, row) => nameOf(axis, row)),
    Math.min(130, size.width * 0.22),
  );
  const radius = Math.min(
    size.height / 2 - 30,
    size.width / 2 - widest(names.flatMap((name) => name.split("\n"))) - 10,
  );
  const [x, y, turn] = [size.width / 2, radius + 34, (2 * Math.PI) / names.length];
  const lineStyle = { color: BORDER };
  const option = {
    radar: {
      center: [x, y],
      radius,
      clockwise: true,
      splitNumber: ticks.length - 1,
      indicator: names.map((name) => ({ name, min: domain[0], max: domain[1] })),
      axisName: { color: TEXT },
      axisNameGap: 8,
      ...{ splitArea: { show: false }, splitLine: { lineStyle }, axisLine: { lineStyle } },
    },
  };
  const at = (row: number, reach: number) => [x + reach * Math.sin(row * turn), y - reach * Math.cos(row * turn)];
  // ECharts would draw a blank at the centre, as the least value. Here it leaves a gap.
  const shapes = series.map(({ values, color }, index) => {
    const points = values.map((value, row) => (value === null ? null : at(row, linear(domain, 0, radius)(value))));
    const path = [...points, points[0]].map((point, row) => (point ? (points[row - 1] ? "L" : "M") + point : ""));
    return (
      <g key={index} stroke={color} stroke-width={2} stroke-linejoin="round">
        <path d={path.join("")} fill={points.includes(null) ? "none" : color} fill-opacity={0.1} />
        {points.map((point, row) => point && <circle key={row} cx={point[0]} cy={point[1]} r={2} fill={color} />)}
      </g>
    );
  });
  const rings = texts.map(
    (text, ring) =>
      ring > 0 && (
        <text key={ring} class="ring" x={x + 4} y={y - (radius * ring) / (texts.length - 1) + 12}>
          {text}
        </text>
      ),
  );
  return {
    option,
    height: 2 * y,
    key: [shapes, rings],
    count: names.length,
    find: (across, down) => Math.round(Math.atan2(across - x, y - down) / turn + names.length) % names.length,
    spot(row) {
      const [endX, endY] = at(row, radius);
      return {
        row,
        x: endX,
        y: endY,
        title: nameOf(axis, row),
        lines: linesAt(series, row),
        highlight: <line x1={x} y1={y} x2={endX} y2={endY} />,
      };
    },
  };
}
radar.legend = true;
