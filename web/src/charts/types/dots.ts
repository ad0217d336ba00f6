/** A dot for each value, on an axis that need not start at zero: means or effects, with their intervals. */
import { references } from "../axes";
import { bands, picking } from "../bands";
import { fitting } from "../labels";
import { reachOf, whiskers } from "../overlays";
import { type ChartData, fading, linesAt, nameOf, type Panel, type Size, STILL, VALUE_LABEL } from "../panel";
import "./scatter";

export function dots(data: ChartData, size: Size): Panel {
  const wish = { reach: reachOf(data.series), zero: false, lanes: 2, sideways: true };
  const { option, height, across, middle, place } = bands(data, size, wish);
  const labels = data.series.length > 1 ? [] : fitting(data.series, 90);
  const formatter = ({ dataIndex }: { dataIndex: number }) => labels[dataIndex];
  const series = data.series.map(({ values, color }, index) => ({
    ...STILL,
    type: "scatter",
    clip: false,
    symbolSize: 11,
    z: 6, // over a reference line, which a label may cross
    label: { ...VALUE_LABEL, show: labels.length > 0, position: "top", distance: 1, formatter },
    data: values.map((value, row) => ({ value: [value, row], itemStyle: { color, opacity: fading(data, row) } })),
    ...(index ? {} : references(data, across)),
  }));
  const about = (row: number) => ({ title: nameOf(data.axis, row), lines: linesAt(data.series, row) });
  return {
    option: { ...option, series },
    height,
    key: whiskers(data.series[0], middle, place, true, data.series[0].color),
    ...picking(option.grid, data.axis.values.length, true, about),
  };
}
dots.legend = true;
