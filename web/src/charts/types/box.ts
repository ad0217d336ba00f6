/** Box plots, from the server's rows of least, quartiles, greatest and count. */
import { BoxplotChart } from "echarts/charts";
import { use } from "echarts/core";
import { t } from "../../runtime/session";
import { references } from "../axes";
import { bands, picking } from "../bands";
import { color, mix } from "../colors";
import { type ChartData, fading, nameOf, type Panel, type Size, STILL, shown } from "../panel";

use(BoxplotChart);

export function box(data: ChartData, size: Size): Panel {
  const ranks = data.series.slice(0, 5);
  const { option, sideways, height, across } = bands(data, size, {
    reach: ranks.flatMap((one) => one.values),
    zero: false,
  });
  const series = {
    ...STILL,
    type: "boxplot",
    layout: sideways ? "vertical" : "horizontal",
    boxWidth: [4, 56],
    itemStyle: { color: mix(color(0), 0.2), borderColor: color(0), borderWidth: 1.5 },
    data: data.axis.values.map((_, row) => ({
      value: ranks.map((one) => one.values[row]),
      itemStyle: { opacity: fading(data, row) },
    })),
    ...references(data, across),
  };
  const about = (row: number) => ({
    title: nameOf(data.axis, row),
    lines: data.series.map((one) => ({ label: one.label, value: shown(one, row) })),
  });
  const note = t({
    en: "A box holds the middle half, with a line at the median. Whiskers reach the least and the greatest.",
    ko: "상자는 가운데 절반, 그 안의 선은 중앙값, 수염은 최솟값과 최댓값입니다.",
  });
  return {
    option: { ...option, series },
    height,
    note,
    unit: ranks[0].unit,
    ...picking(option.grid, data.axis.values.length, sideways, about),
  };
}
