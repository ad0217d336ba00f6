/** A chart's band and its fitted lines, put on the series that they belong to. */
import { max, sum } from "d3-array";
import { MUTED } from "../charts/colors";
import type { Axis, Series } from "../charts/panel";
import { along, trends } from "../engine/trend";
import type { ChartView } from "../generated/views";
import { exact, format } from "../runtime/format";
import { t } from "../runtime/session";

/** It goes with the series of its unit that has most of its rows. If several have as many, it takes none's colour. */
export function withBand(series: Series[], [low, high]: Series[], isAboutLines: boolean): Series[] {
  const shared = series.map(({ unit, line, values }) =>
    unit !== low.unit && low.unit
      ? -1
      : sum(values, (value, row) => Number(value !== null && low.values[row] !== null)) +
        (Boolean(line) === isAboutLines ? values.length : 0),
  );
  const [owner, ...rivals] = series.filter((_, at) => shared[at] === max(shared));
  const band = { label: `${low.label} – ${high.label}`, lows: low.values, highs: high.values };
  const show = low.unit ? low.show : owner.show;
  return series.map((one) =>
    one === owner ? { ...one, band: { ...band, show, color: rivals.length ? MUTED : one.color } } : one,
  );
}

const short = (value: number) => exact(Number(value.toPrecision(5)));

/** `given` has the lines through all rows, where these are only some. A series that is itself a line gets none. */
export function withTrends(series: Series[], axis: Axis, given?: ChartView["fitted"]) {
  const points = series.filter(({ line }) => !line);
  const values = points.map((one) => one.values);
  const fits = given ?? trends(axis.values, axis.kind, values);
  const notes = points.map(({ label, unit }, at) => {
    const fit = fits[at];
    if (!fit)
      return t({ en: `${label} has too few points for a line.`, ko: `${label}: 추세선을 그릴 점이 부족합니다.` });
    const step = axis.kind === "year" ? "year" : fit.step;
    const rise = (fit.slope > 0 ? "+" : "") + format(fit.slope, unit);
    const ko = { year: "1년", month: "한 달", day: "하루", row: "한 칸", number: "" }[step];
    const line =
      step === "number"
        ? `${label} = ${short(fit.slope)} × ${axis.label} ${fit.intercept < 0 ? "−" : "+"} ${short(Math.abs(fit.intercept))}`
        : t({ en: `${label} ${rise} a ${step === "row" ? "step" : step}`, ko: `${label} ${ko}에 ${rise}` });
    const quality = `${fit.r2 === null ? "" : `R² = ${format(fit.r2)}, `}n = ${format(fit.n)}`;
    return `${t({ en: "Fitted line", ko: "추세선" })}: ${line} (${quality}).`;
  });
  const drawn = series.map((one) => {
    const fit = fits[points.indexOf(one)];
    const at = (cell: Axis["values"][number], row: number) => {
      const x = fit && one.values[row] !== null ? along(cell, row, fit.step) : null;
      return fit && x !== null ? fit.intercept + fit.slope * x : null;
    };
    return fit ? { ...one, trend: axis.values.map(at) } : one;
  });
  return { series: drawn, notes };
}
