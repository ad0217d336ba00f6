/** Numbers with their units. The server's sentence follows the same rules. */
import { session } from "./session";

export type Cell = string | number | boolean | null;

const ATTACHED = /^[%°‰′″×가-힣ぁ-鿿]/;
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

function withUnit(value: number, unit: string, options: Intl.NumberFormatOptions): string {
  const currency = currencyOf(unit);
  // As text of 15 digits, 1.005 rounds up, as it does in a spreadsheet.
  const exact = (Number.isSafeInteger(value) ? value : value.toPrecision(15)) as number;
  const text = intl(currency ? { style: "currency", currency, ...options } : options).format(exact);
  return text + (currency ? unit.slice(3) : !unit || ATTACHED.test(unit) ? unit : ` ${unit}`);
}

/** Money has its minor unit. Other numbers have up to two decimals, or four significant digits when small. */
export function format(value: Cell, unit = "", digits?: number | null): string {
  if (value === null || typeof value === "string") return value ?? "";
  if (typeof value === "boolean") return value ? "✓" : "✗";
  const size = Math.abs(value);
  const free = digits == null && !currencyOf(unit);
  if (size >= 1e21 || (free && size > 0 && size < 1e-9)) return withUnit(value, unit, { notation: "scientific" });
  if (digits != null) return withUnit(value, unit, { minimumFractionDigits: digits, maximumFractionDigits: digits });
  if (!free) return withUnit(value, unit, {});
  return withUnit(value, unit, size < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 2 });
}

/** A number exactly as it was given, with no rounding and no padding but money's. */
export function exact(value: number, unit = ""): string {
  const digits = places(value);
  const currency = currencyOf(unit);
  const minor = currency ? intl({ style: "currency", currency }).resolvedOptions().maximumFractionDigits : 0;
  return format(value, unit, digits && Math.max(digits, minor ?? 0));
}

/** A short number for an axis: `$1.5M`, `150만`. */
export function compact(value: number, unit = "", digits = 4): string {
  const notation = Math.abs(value) >= 1e16 ? "scientific" : Math.abs(value) < 10_000 ? "standard" : "compact";
  if (notation === "standard" && Math.abs(value) >= 100) return withUnit(value, unit, { maximumFractionDigits: 0 });
  return withUnit(value, unit, { notation, useGrouping: true, maximumSignificantDigits: digits });
}

/** What a person typed, in their language's way of writing numbers. NaN if it is no number. */
export function parse(text: string): number {
  const point = intl({}).format(0.5).includes(",") ? "," : ".";
  const plain = text
    .normalize("NFKC")
    .replace("−", "-")
    .replace(/[\s%\p{Sc}]/gu, "");
  const grouped = point === "." ? /,(?=\d{2,3}(\D|$))(?=[\d,]*\d{3}(\.|$))/g : /\.(?=\d{3}(\D|$))/g;
  const bare = plain.replace(grouped, "").replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(bare) ? Number(bare) : Number.NaN;
}
