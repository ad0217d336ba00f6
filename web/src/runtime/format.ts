/**
 * The one rule by which the browser turns a value into text. renderers/quantities/formatting.py is its twin, and gives
 * the reasons. tests/web/test_formatting.py holds the two to the same text.
 */
import { isTime, timeText } from "../engine/times";
import { session } from "./session";

export type Cell = string | number | boolean | null;

const ATTACHED = /^[%°‰′″×가-힣ぁ-鿿]/;
const LONG_TIMES = /^(years?|months?|weeks?|days?|년|세|살|개월|주|일)$/i;
const SIGN_AND_SCALE = /^([$€£₩¥₹]) ?(?:['’]?000s?|([kmb]|mn|mm|bn)|(thousand|[mb]illion)s?)$/i;
const [TINY, HUGE] = [1e-6, 1e21];
const WHOLES = new Map([
  ["", 1],
  ["%", 100],
]);
/** By their decimals, the server's currencies. A browser's own list has dead ones, and differs between browsers. */
const CURRENCIES = {
  0: `AFN ALL BIF CLP COP DJF GNF HUF IDR IQD IRR ISK JPY KMF KPW KRW LAK LBP MGA MMK PYG RWF SOS SYP UGX VND VUV XAF
  XOF XPF YER`,
  2: `AED AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CNY CRC CUP CVE CZK DKK
  DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG ILS INR JMD KES KGS KHR KYD KZT LKR LRD
  LSL MAD MDL MKD MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD
  RUB SAR SBD SCR SDG SEK SGD SHP SLE SRD SSP STN SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD UYU UZS VES WST XCD
  XCG ZAR ZMW ZWG`,
  3: "BHD JOD KWD LYD OMR TND",
};
const minorDigits = new Map(
  Object.entries(CURRENCIES).flatMap(([digits, codes]) => codes.split(/\s+/).map((code) => [code, Number(digits)])),
);
const formats = new Map<string, Intl.NumberFormat>();

function intl(options: Intl.NumberFormatOptions): Intl.NumberFormat {
  const key = session.language + JSON.stringify(options);
  const alike = { signDisplay: "negative", useGrouping: "always", numberingSystem: "latn" } as const;
  const made = formats.get(key) ?? new Intl.NumberFormat(session.language, { ...alike, ...options });
  formats.set(key, made);
  return made;
}

/** The ISO code in `USD` or `USD/kWh`. */
export function currencyOf(unit: string): string | undefined {
  const code = unit.split("/")[0];
  return minorDigits.has(code) ? code : undefined;
}

/** Undefined where the unit is no money. */
const minorOf = (unit: string) => minorDigits.get(unit.split("/")[0]);

/** The power of ten of a number's first digit. */
const leading = (value: number) => Number(value.toExponential(14).split("e")[1]);

/** The decimals that a number is written with. */
export function places(value: number, significant = 12): number {
  const [digits, exponent] = Number(value.toPrecision(significant)).toExponential().split("e");
  return Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent));
}

const forMoney = (size: number, written: number, minor: number) =>
  size >= 10_000 && !(written > 0 && written <= minor) ? 0 : minor;

/** The decimals that show a number to be less than 1, or than 100%. */
export function shortOfWhole(size: number, unit: string): number {
  const gap = Number(((WHOLES.get(unit) ?? 0) - Number(size.toPrecision(9))).toFixed(12));
  return gap > 0 ? -leading(gap) : 0;
}

/** The decimals that suit a number. */
export function decimals(value: number, unit: string): number {
  const [size, written, minor] = [Math.abs(value), places(value), minorOf(unit)];
  if (minor !== undefined) {
    const isSmall = size >= TINY && size < 10 ** (1 - minor) / 2 && written > minor && minor > 0;
    return isSmall ? Math.min(written, 1 - leading(size)) : forMoney(size, written, minor);
  }
  if (size < 1) return Math.max(2, 3 - leading(size), shortOfWhole(size, unit));
  const usual = written <= 2 ? 2 : size >= 10_000 ? 0 : size >= 10 && LONG_TIMES.test(unit) ? 1 : 2;
  return Math.max(usual, shortOfWhole(size, unit));
}

/** For a column that follows the controls. With null, each number has as many decimals as suit it. */
export function scheduleDecimals(cells: Cell[], unit: string): number | null {
  const values = cells.filter((cell) => typeof cell === "number");
  const [most, minor] = [Math.max(0, ...values.map(Math.abs)), minorOf(unit)];
  if (minor !== undefined) {
    const isFiner = values.some((value) => places(value) > minor); // most schedules show it in their first rows
    const written = isFiner ? Infinity : Math.max(...values.map((value) => places(value)));
    return most >= 0.05 ? forMoney(most, written, minor) : null;
  }
  const gaps = values.slice(1).map((value, at) => Math.abs(value - values[at]));
  const least = Math.min(...gaps.filter((gap) => gap > 1e-12));
  const closesIn = !unit && most >= 1 && most < 100 && values.length <= 30 && least < 0.005;
  return closesIn ? Math.min(10, 1 - leading(least)) : null;
}

/** One count of decimals for a table's column. With null, each number has as many as suit it. */
export function columnDecimals(values: number[], unit: string): number | null {
  const minor = minorOf(unit);
  const all = values.filter((value) => value % 1);
  const fractions = all.filter((value) => Math.abs(value) >= TINY);
  if (fractions.length < all.length && minor === undefined) return null;
  if (fractions.length === 0) return 0;
  const sizes = fractions.map(Math.abs);
  const step = Math.floor(sizes.length / 200) + 1;
  const sample = [...sizes.filter((_, at) => at % step === 0), Math.min(...sizes)];
  const rounded = (value: number, digits: number) => Number(value.toPrecision(digits));
  let digits = Math.max(...sample.map((value) => places(value)));
  const largest = Math.max(...values.map(Math.abs));
  const areAmounts = minor !== undefined && digits > 2 && largest >= Math.min(100, 10 ** (6 - digits));
  if (areAmounts || sample.some((value) => places(value) > 4 && rounded(value, 10) !== rounded(value, 12))) {
    const smallest = Math.min(
      ...sample,
      rounded(Math.max(...values), 12) - rounded(Math.min(...values), 12) || Infinity,
    );
    const nearest = Math.max(0, ...sizes.filter((size) => size < (WHOLES.get(unit) ?? 0)));
    const size = Math.min(largest / 100, unit === "%" ? smallest : smallest / 10);
    digits = Math.min(digits, Math.max(2, -Math.floor(Math.log10(size)), shortOfWhole(nearest, unit)));
  }
  return digits && Math.max(digits, minor ?? 0);
}

/** As text of 15 digits, 1.005 rounds up, as it does in a spreadsheet. */
const kept = (value: number) => (Number.isSafeInteger(value) ? value : value.toPrecision(15)) as number;

function withUnit(text: string, unit: string): string {
  const [, sign, letters, word] = SIGN_AND_SCALE.exec(unit) ?? [];
  if (sign) return text.replace(/(?=\d)/, () => sign) + (word ? ` ${word}` : (letters ?? "k"));
  if (unit.includes("000")) return `${text} (${unit})`;
  return text + (!unit || ATTACHED.test(unit) ? unit : ` ${unit}`);
}

function numeral(value: number, unit: string, options: Intl.NumberFormatOptions): string {
  const currency = currencyOf(unit);
  return currency
    ? intl({ style: "currency", currency, ...options }).format(kept(value)) + unit.slice(3)
    : withUnit(intl(options).format(kept(value)), unit);
}

function withExponent(value: number, significant: number): string {
  const english = { notation: "scientific", maximumSignificantDigits: significant } as const;
  const [mantissa, exponent] = new Intl.NumberFormat("en", english).format(kept(value)).split("E");
  return `${intl({ maximumFractionDigits: 14 }).format(Number(mantissa))}E${exponent}`;
}

function date(serial: number, unit: string): string {
  const day = new Date((Math.floor(serial) - 25_569) * 86_400_000);
  if (!(day.getUTCFullYear() >= 1 && day.getUTCFullYear() <= 9999)) return "–";
  const parts = unit === "date" ? ({ dateStyle: "long" } as const) : ({ year: "numeric", month: "long" } as const);
  const alike = { timeZone: "UTC", calendar: "gregory", numberingSystem: "latn" };
  return day.toLocaleDateString(session.language, { ...parts, ...alike });
}

/** A number has `digits` decimals, or else as many as suit it. A `bare` one leaves its unit to the words near it. */
export function format(value: Cell, unit = "", digits?: number | null, bare = false): string {
  if (value === null || typeof value === "string") return value ?? "";
  if (typeof value === "boolean") return value ? "✓" : "✗";
  if (unit === "date" || unit === "date:month") return date(value, unit);
  if (isTime(unit)) return timeText(value, unit, session.language);
  const [size, shown] = [Math.abs(value), bare ? "" : unit];
  const isPadded = digits != null || currencyOf(unit) !== undefined;
  const most = digits ?? decimals(value, unit);
  if (Number.isFinite(size) && (size >= HUGE || (size > 0 && size < TINY && (most > 12 || !isPadded))))
    return withUnit(withExponent(value, digits == null ? 4 : 15), shown);
  return numeral(value, shown, { minimumFractionDigits: isPadded ? most : 0, maximumFractionDigits: most });
}

/** A number exactly as it was given, with no rounding and no padding but money's. */
export function exact(value: number, unit = "", bare = false): string {
  const digits = places(value, 15);
  return format(value, unit, digits && Math.max(digits, minorOf(unit) ?? 0), bare);
}

/** A number that a person typed. Only money is grouped, since another may be a year or a postcode. */
export function asTyped(value: number, unit = ""): string {
  return Number.isSafeInteger(value) && !currencyOf(unit) && !isTime(unit)
    ? withUnit(String(value), unit)
    : exact(value, unit);
}

export const decimalPoint = () => (format(0.5).includes(",") ? "," : ".");

/** A whole number that travels as text, since a float would round it. */
export const long = (digits: string) => intl({}).format(BigInt(digits));

/** A short number for an axis: `$1.5M`, `150만`. */
export function compact(value: number, unit = "", digits = 4): string {
  const notation = Math.abs(value) >= 1e16 ? "scientific" : Math.abs(value) < 10_000 ? "standard" : "compact";
  if (notation === "standard" && Math.abs(value) >= 100) return numeral(value, unit, { maximumFractionDigits: 0 });
  // Korean counts in ten thousands, so three digits alone would write 1,131억 as 1,130억.
  const whole = { maximumFractionDigits: 0, roundingPriority: "morePrecision" } as const;
  return numeral(value, unit, { notation, maximumSignificantDigits: digits, ...whole });
}
