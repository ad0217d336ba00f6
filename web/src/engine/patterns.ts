/** A spreadsheet's TEXT, for the usual patterns of numbers and dates. QuickJS has no `Intl` to do it with. */
import { dateOf } from "./dates";
import { NUMERIC } from "./maths";
import { fail, number, type Scalar, text } from "./values";

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

export function TEXT(value: Scalar, pattern: Scalar): string {
  const written = text(pattern).replaceAll('"', "");
  const digits = /[#0][#0,]*(?:\.([#0]{1,12}))?/.exec(written);
  if (!digits) return /[ymd]/i.test(written) ? date(number(value), written) : fail("#VALUE!");
  const [shape, decimals = ""] = digits;
  const scaled = number(value) * (written.includes("%") ? 100 : 1);
  const rounded = Number(NUMERIC.ROUND(scaled, decimals.length));
  const [whole, fraction = ""] = Math.abs(rounded).toFixed(decimals.length).split(".");
  const kept = fraction.replace(/0+$/, "").padEnd(decimals.replaceAll("#", "").length, "0");
  const padded = whole.padStart(shape.split(".")[0].replace(/[#,]/g, "").length, "0");
  const grouped = shape.includes(",") ? padded.replace(/\B(?=(\d{3})+$)/g, ",") : padded;
  return (rounded < 0 ? "-" : "") + written.replace(shape, () => grouped + (kept && `.${kept}`));
}

function date(serial: number, pattern: string): string {
  const day = dateOf(serial);
  return pattern.replace(/y+|m+|d+/gi, (run) => {
    const letter = run[0].toLowerCase();
    if (letter === "y") return String(day.getUTCFullYear()).slice(run.length > 2 ? 0 : 2);
    const [count, name] =
      letter === "m"
        ? [day.getUTCMonth() + 1, MONTHS[day.getUTCMonth()]]
        : [day.getUTCDate(), WEEKDAYS[day.getUTCDay()]];
    return run.length < 3 ? String(count).padStart(run.length, "0") : name.slice(0, run.length === 3 ? 3 : undefined);
  });
}
