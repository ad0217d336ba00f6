/** Reads a number as a person types it: `1,200`, `$500k`, `1.2m`, `3억 5천만`. */
import { currencyOf, decimalPoint, format } from "./format";

const SCALES: Record<string, number> = {
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  mm: 1e6,
  million: 1e6,
  b: 1e9,
  bn: 1e9,
  billion: 1e9,
};
const POWERS: Record<string, number> = {
  십: 10,
  백: 100,
  천: 1e3,
  千: 1e3,
  만: 1e4,
  万: 1e4,
  억: 1e8,
  億: 1e8,
  亿: 1e8,
  조: 1e12,
};

function digits(text: string): number {
  const point = decimalPoint();
  const grouped = point === "." ? /,(?=\d{2,3}(\D|$))(?=[\d,]*\d{3}(\.|$))/g : /\.(?=\d{3}(\D|$))/g;
  const bare = text.replace(grouped, "").replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(bare) ? Number(bare) : Number.NaN;
}

/** Counts by ten thousands. "3억 5천" leaves its 만 unsaid. */
function eastern(text: string): number {
  let [total, group, section] = [0, 0, Number.POSITIVE_INFINITY];
  for (const [, count, sign] of text.matchAll(/([\d.,]*)(\D|$)/g)) {
    const [number, power] = [count ? digits(count) : undefined, sign ? POWERS[sign] : 1];
    if (power === undefined || (power >= 1e4 && power >= section)) return Number.NaN;
    if (power < 1e4) group += (number ?? (sign ? 1 : 0)) * power;
    else [total, group, section] = [total + (group + (number ?? 0) || 1) * power, 0, power];
  }
  return total + group * (section === 1e8 && /[십백천]$/.test(text) ? 1e4 : 1);
}

const narrowSign = (unit: string) =>
  (0).toLocaleString("en", { style: "currency", currency: currencyOf(unit), currencyDisplay: "narrowSymbol" });

/** NaN if it is no number, or is in another currency. The control's own unit may follow it, so under metres `1.2m` is 1.2. */
export function parse(text: string, unit = ""): number {
  const squeezed = (written: string) => written.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const plain = squeezed(text).replace("−", "-");
  const own = squeezed(format(0, unit, 0)).replace("0", "");
  const signs = plain.match(/\p{Sc}/gu) ?? [];
  if (currencyOf(unit) && signs.some((sign) => !narrowSign(unit).includes(sign))) return Number.NaN;
  const bare = (own ? plain.replace(own, "") : plain)
    .replace(squeezed(unit) || /$^/, "")
    .replace(/[%\p{Sc}원円]/gu, "");
  const [, sign, number, word] = /^([+-]?)(.*?)([a-z]*)$/.exec(bare) ?? [];
  const size = /\p{Ideographic}|[가-힣]/u.test(number) ? eastern(number) : digits(number);
  return Number(((sign === "-" ? -size : size) * (word ? SCALES[word] : 1)).toPrecision(15));
}
