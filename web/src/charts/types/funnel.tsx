/** Stages as centred bars, whose widths are true to their values, each with its share of the first. */
import { max } from "d3-array";
import { t } from "../../runtime/session";
import { frame, namesDown, valueAxis } from "../axes";
import { picking } from "../bands";
import { type ChartData, fading, linesAt, nameOf, type Panel, type Size, STILL, share, shown } from "../panel";
import { widest } from "../text";
import "./bars";

export function funnel(data: ChartData, size: Size): Panel {
  const [one] = data.series;
  const [{ values }, down] = [one, namesDown(data.axis, size.width * 0.8)];
  const most = max(values, (value) => value) || 1;
  const band = Math.max(down.least, 26, Math.min(52, size.height / values.length));
  const height = band * values.length;
  const amounts = values.map((_, row) => shown(one, row));
  const part = (row: number, of: number) => (values[row] === null ? "–" : share(values[row], values[of] ?? 0));
  const beside = widest(values.map((_, row) => part(row, 0))) + 12;
  const grid = frame({ ...size, height }, 0, widest(amounts, 12, 600) + beside + 10, 0, down.left);
  const shape = { ...STILL, type: "bar", stack: "all", barCategoryGap: "12%" };
  const series = [
    { ...shape, color: "transparent", data: values.map((value) => (most - (value ?? 0)) / 2) },
    {
      ...shape,
      color: one.color,
      barMinHeight: 1,
      data: values.map((value, row) => ({ value, itemStyle: { borderRadius: 3, opacity: fading(data, row) } })),
    },
  ];
  const key = amounts.map((amount, row) => (
    <g key={row} text-anchor="end" transform={`translate(${size.width} ${(row + 0.5) * band + 4})`}>
      <text class="value" x={-beside}>
        {amount}
      </text>
      <text>{part(row, 0)}</text>
    </g>
  ));
  const before = (row: number) => ({
    label: t({ en: "Of the stage before", ko: "앞 단계 대비" }),
    value: part(row, row - 1),
  });
  const about = (row: number) => ({
    title: nameOf(data.axis, row),
    lines: [...linesAt([one], row), ...(row ? [before(row)] : [])],
  });
  const xAxis = valueAxis({ domain: [0, most], ticks: [], texts: [] }, { show: false });
  return {
    option: { grid, xAxis, yAxis: down.option, series },
    height,
    key,
    ...picking(grid, values.length, true, about),
  };
}
