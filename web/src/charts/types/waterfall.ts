/** Steps up and down from a start, and the total that they come to. */
import { t } from "../../runtime/session";
import { references } from "../axes";
import { bands, picking } from "../bands";
import { type ChartData, color, fading, nameOf, type Panel, type Size, STILL, VALUE_LABEL } from "../panel";
import { fitting } from "./bars";

/** A row is a subtotal, not a step, if it repeats the running total at the end, after a fall or under a total's name. */
function stepsOf({ axis, series: [{ values }] }: ChartData) {
  let [running, hasFallen] = [0, false];
  const steps = values.map((value, row) => {
    const [name, from] = [nameOf(axis, row), running];
    const repeats = row > 1 && value !== null && Math.abs(value - running) <= 1e-9 * Math.abs(running);
    if (repeats && (hasFallen || row === values.length - 1 || /total|합계|소계/i.test(name)))
      return { name, from: 0, to: running, value, isTotal: true };
    running += value ?? 0;
    hasFallen ||= Number(value) < 0;
    return { name, from, to: running, value, isTotal: row === 0 };
  });
  const end = { name: t({ en: "Total", ko: "합계" }), from: 0, to: running, value: running, isTotal: true };
  return steps[steps.length - 1].isTotal ? steps : [...steps, end];
}

export function waterfall(data: ChartData, size: Size): Panel {
  const [steps, [one]] = [stepsOf(data), data.series];
  const axis = { label: "", unit: "", values: steps.map(({ name }) => name) };
  const values = steps.map(({ value }) => value);
  const wide = fitting(values, one, size.width * 0.3);
  const reach = steps.map(({ to }) => to);
  const { option, sideways, band, height } = bands({ ...data, axis }, size, {
    reach,
    labels: wide.map((text) => `+${text}`),
  });
  const labels = sideways ? wide : fitting(values, one, band - 12);
  const shape = {
    ...STILL,
    type: "bar",
    stack: "all",
    stackStrategy: "all",
    barMaxWidth: sideways ? 26 : 72,
    barCategoryGap: "22%",
  };
  const formatter = ({ dataIndex: at }: { dataIndex: number }) =>
    (!steps[at].isTotal && Number(values[at]) > 0 ? "+" : "") + labels[at];
  const series = [
    { ...shape, color: "transparent", data: steps.map(({ from, to }) => Math.min(from, to)) },
    {
      ...shape,
      barMinHeight: 1,
      label: { ...VALUE_LABEL, show: labels.length > 0, position: sideways ? "right" : "top", formatter },
      data: steps.map(({ from, to, isTotal }, row) => ({
        value: Math.abs(to - from),
        itemStyle: { color: color(isTotal ? 0 : to < from ? 5 : 2), opacity: fading(data, row) },
      })),
      ...references(data, sideways ? "xAxis" : "yAxis"),
    },
  ];
  const about = (row: number) => {
    const { name, value, to, isTotal } = steps[row];
    const lines = [{ label: one.label, value: value === null ? "–" : one.show(value) }];
    if (!isTotal) lines.push({ label: t({ en: "So far", ko: "누계" }), value: one.show(to) });
    return { title: name, lines, row: row < one.values.length ? row : undefined };
  };
  return { option: { ...option, series }, height, ...picking(option.grid, steps.length, sideways, about) };
}
