/** Numbers with their units. The server's sentence follows the same rules. */
import { session } from "./session";

export type Cell = string | number | boolean | null;

const ATTACHED = /^[%°‰′″×가-힣ぁ-鿿]/;
const LONG_TIMES = /^(years?|months?|weeks?|days?|년|세|살|개월|주|일)$/i;
const currencies = new Set(Intl.supportedValuesOf("currency"));
const formats = new Map<string, Intl.NumberFormat>();

function intl(options: Intl.NumberFormatOptions): Intl.NumberFormat {
  const key = session.language + JSON.stringify(options);
  const made = formats.get(key) ?? new Intl.NumberFormat(session.language, { signDisplay: "negative", ...options });
  formats.set(key, made);
  return made;
}

/** The ISO code in `USD` or `USD/kWh`. */
export function currencyOf(unit: string): string | undefined {
  const code = unit.split("/")[0];
  return currencies.has(code) ? code : undefined;
}

/** The decimals that a number is written with. */
export function places(value: number): number {
  const [digits, exponent] = Number(value.toPrecision(12)).toExponential().split("e");
  return Math.min(20, Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent)));
}

/** A `bare` number leaves its unit to the words around it. */
function withUnit(value: number, unit: string, options: Intl.NumberFormatOptions, bare = false): string {
  const currency = bare ? undefined : currencyOf(unit);
  // As text of 15 digits, 1.005 rounds up, as it does in a spreadsheet.
  const exact = (Number.isSafeInteger(value) ? value : value.toPrecision(15)) as number;
  const text = intl(currency ? { style: "currency", currency, ...options } : options).format(exact);
  return text + (bare ? "" : currency ? unit.slice(3) : !unit || ATTACHED.test(unit) ? unit : ` ${unit}`);
}

const minorDigits = (currency: string) =>
  intl({ style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2;

/** The decimals that suit a number, by the rule of `decimals` in renderers/quantities/formatting.py. */
export function decimals(value: number, unit: string): number {
  const [size, written, currency] = [Math.abs(value), places(value), currencyOf(unit)];
  const leading = Number(size.toExponential(14).split("e")[1]);
  if (currency) {
    const minor = minorDigits(currency);
    if (size >= 1e-6 && size < 10 ** (1 - minor) / 2 && written > minor && minor > 0)
      return Math.min(written, 1 - leading);
    return size >= 10_000 && !(written > 0 && written <= minor) ? 0 : minor;
  }
  if (size < 1) return Math.max(2, 3 - leading);
  return written <= 2 ? 2 : size >= 10_000 ? 0 : size >= 10 && LONG_TIMES.test(unit) ? 1 : 2;
}

function date(serial: number, unit: string): string {
  const day = new Date((Math.floor(serial) - 25_569) * 86_400_000);
  const parts = unit === "date" ? ({ dateStyle: "long" } as const) : ({ year: "numeric", month: "long" } as const);
  return Number.isNaN(day.getTime()) ? "–" : day.toLocaleDateString(session.language, { ...parts, timeZone: "UTC" });
}

/** A number has `digits` decimals, or else as many as suit it. */
export function format(value: Cell, unit = "", digits?: number | null, bare = false): string {
  if (value === null || typeof value === "string") return value ?? "";
  if (typeof value === "boolean") return value ? "✓" : "✗";
  if (unit === "date" || unit === "date:month") return date(value, unit);
  const fixed = digits != null || currencyOf(unit) !== undefined;
  const most = digits ?? decimals(value, unit);
  if (Math.abs(value) >= 1e21 || (most > 12 && !fixed)) return withUnit(value, unit, { notation: "scientific" }, bare);
  return withUnit(value, unit, { minimumFractionDigits: fixed ? most : 0, maximumFractionDigits: most }, bare);
}

/** A number exactly as it was given, with no rounding and no padding but money's. */
export function exact(value: number, unit = "", bare = false): string {
  const [digits, currency] = [places(value), currencyOf(unit)];
  return format(value, unit, digits && Math.max(digits, currency ? minorDigits(currency) : 0), bare);
}

/** A short number for an axis: `$1.5M`, `150만`. */
export function compact(value: number, unit = "", digits = 4): string {
  const notation = Math.abs(value) >= 1e16 ? "scientific" : Math.abs(value) < 10_000 ? "standard" : "compact";
  if (notation === "standard" && Math.abs(value) >= 100) return withUnit(value, unit, { maximumFractionDigits: 0 });
  return withUnit(value, unit, { notation, useGrouping: true, maximumSignificantDigits: digits });
}
