/** Steps up and down from a start, and the total that they come to. */
import { tally } from "../../engine/statement";
import { t } from "../../runtime/session";
import { references } from "../axes";
import { bands, picking } from "../bands";
import { fitting } from "../labels";
import { type ChartData, differing, fading, nameOf, type Panel, type Size, STILL, VALUE_LABEL } from "../panel";
import "./bars";

const [TOTAL, GAIN, LOSS] = [8, 3, 6].map((at) => `var(--series-${at})`);

/** A subtotal stands on zero, and the steps go on from it. One that has no value takes that of the steps so far. */
function stepsOf({ axis, series: [{ values }], subtotals = [] }: ChartData) {
  const roles = values.map((_, row) => (subtotals.includes(row) ? "subtotal" : ""));
  const steps = tally(values, roles).map((sum, row) => {
    const [name, value] = [nameOf(axis, row), values[row]];
    const summed = sum ?? value ?? 0;
    return roles[row]
      ? { name, from: 0, to: value ?? summed, value: value ?? summed, isTotal: true, summed }
      : { name, from: summed - (value ?? 0), to: summed, value, isTotal: row === 0, summed };
  });
  const running = steps[steps.length - 1].to;
  const end = {
    name: t({ en: "Total", ko: "합계" }),
    from: 0,
    to: running,
    value: running,
    isTotal: true,
    summed: running,
  };
  return steps[steps.length - 1].isTotal ? steps : [...steps, end];
}

export function waterfall(data: ChartData, size: Size): Panel {
  const [steps, [one]] = [stepsOf(data), data.series];
  const axis = { label: "", unit: "", values: steps.map(({ name }) => name) };
  const values = steps.map(({ value }) => value);
  const wide = fitting([{ ...one, values }], size.width * 0.3);
  const reach = steps.map(({ to }) => to);
  const { option, sideways, band, height, across } = bands({ ...data, axis }, size, {
    reach,
    labels: wide.map((text) => `+${text}`),
  });
  const labels = sideways ? wide : fitting([{ ...one, values }], band - 12);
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
      z: 4, // over the zero line, which a label may cross
      label: { ...VALUE_LABEL, show: labels.length > 0, position: sideways ? "right" : "top", formatter },
      data: steps.map(({ from, to, isTotal }, row) => ({
        value: Math.abs(to - from),
        itemStyle: { color: isTotal ? TOTAL : to < from ? LOSS : GAIN, opacity: fading(data, row) },
      })),
      ...references(data, across, one.unit, !sideways && wide.length > 0),
    },
  ];
  const about = (row: number) => {
    const { name, value, to, isTotal } = steps[row];
    const lines = [{ label: one.label, value: value === null ? "–" : one.show(value) }];
    if (!isTotal) lines.push({ label: t({ en: "So far", ko: "누계" }), value: one.show(to) });
    return { title: name, lines, row: row < one.values.length ? row : undefined };
  };
  const note = steps.flatMap(({ name, to, summed }) => differing(name, one.show(to), one.show(summed))).join(" ");
  return {
    option: { ...option, series },
    height,
    note,
    unit: one.unit,
    ...picking(option.grid, steps.length, sideways, about),
  };
}
