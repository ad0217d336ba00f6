/** Dates, which are counts of days as in a spreadsheet. They have no time zone, so nothing here reads the clock's. */
import { fail, type Numeric, need, number, numbers, type Scalar, text, type Value } from "./values";

const DAY = 86_400_000;
const EPOCH = 25_569;
/** 31 December 9999. */
const LAST = 2_958_465;

export const dateOf = (serial: number) =>
  new Date(need(Math.abs(serial) <= LAST) ? (Math.floor(serial) - EPOCH) * DAY : 0);
export const isoOf = (serial: number) => dateOf(serial).toISOString().slice(0, 10);

export function serialOf(iso: string): number | undefined {
  const serial = /^\d{4}-\d\d-\d\d$/.test(iso) ? Date.parse(iso) / DAY + EPOCH : Number.NaN;
  return Number.isNaN(serial) ? undefined : serial;
}

/** A month or a day past its end carries over. */
const serial = (year: number, month: number, day: number) => Date.UTC(year, month - 1, day) / DAY + EPOCH;

function partsOf(day: number): [number, number, number] {
  const date = dateOf(day);
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
}

function monthEnd(start: number, months: number): number {
  const [year, month] = partsOf(start);
  return serial(year, month + Math.trunc(months) + 1, 0);
}

function monthsLater(start: number, months: number): number {
  const [year, month, day] = partsOf(start);
  return Math.min(serial(year, month + Math.trunc(months), day), monthEnd(start, months));
}

/** From 0 for Monday to 6 for Sunday. */
const weekday = (day: number) => (dateOf(day).getUTCDay() + 6) % 7;

/** Years between two dates: in months of 30 days (basis 0), or in real days out of 360 (2) or 365 (3). */
function years(start: number, end: number, basis = 0): number {
  const [from, to] = [Math.min(start, end), Math.max(start, end)].map(Math.floor);
  const [[y1, m1, d1], [y2, m2, d2]] = [partsOf(from), partsOf(to)];
  if (basis === 2 || basis === 3) return (to - from) / (basis === 2 ? 360 : 365);
  if (basis === 1) {
    if (to > monthsLater(from, 12)) return (to - from) / ((serial(y2 + 1, 1, 1) - serial(y1, 1, 1)) / (y2 - y1 + 1));
    const leapDays = [y1, y2].map((year) => serial(year, 3, 0)).filter((day) => partsOf(day)[2] === 29);
    return (to - from) / (leapDays.some((day) => y1 === y2 || (day >= from && day <= to)) ? 366 : 365);
  }
  need(basis === 0);
  const endsFebruary = (day: number, month: number) => month === 2 && day === monthEnd(day, 0);
  const first = endsFebruary(from, m1) ? 30 : Math.min(d1, 30);
  const last = (d2 === 31 && d1 >= 30) || (endsFebruary(from, m1) && endsFebruary(to, m2)) ? 30 : d2;
  return ((y2 - y1) * 360 + (m2 - m1) * 30 + last - first) / 360;
}

export const DAYS: Record<string, Numeric> = {
  DATE: (year, month, day) => need(year >= 1900 && year <= 9999) && serial(year, month, day),
  YEAR: (day) => partsOf(day)[0],
  MONTH: (day) => partsOf(day)[1],
  DAY: (day) => partsOf(day)[2],
  WEEKDAY: (day, type = 1) => [((weekday(day) + 1) % 7) + 1, weekday(day) + 1, weekday(day)][type - 1] ?? fail("#NUM!"),
  ISOWEEKNUM: (day) => {
    const thursday = Math.floor(day) - weekday(day) + 3;
    return Math.floor((thursday - serial(partsOf(thursday)[0], 1, 1)) / 7) + 1;
  },
  DAYS: (end, start) => Math.floor(end) - Math.floor(start),
  EDATE: monthsLater,
  EOMONTH: monthEnd,
  YEARFRAC: years,
};

export function DATEDIF(start: Scalar, end: Scalar, unit: Scalar): number {
  const [from, to] = [start, end].map(number).map(Math.floor);
  need(from <= to);
  const [[y1, m1, d1], [y2, m2, d2]] = [partsOf(from), partsOf(to)];
  const months = (y2 - y1) * 12 + m2 - m1 - (d2 < d1 ? 1 : 0);
  const whole = Math.floor(months / 12);
  const spans: Record<string, number> = {
    Y: whole,
    M: months,
    D: to - from,
    YM: months % 12,
    MD: to - serial(y1, m1 + months, d1),
    YD: to - serial(y1 + whole, m1, d1),
  };
  return spans[text(unit).toUpperCase()] ?? fail("#NUM!");
}

const whole = (value: Value) => (Array.isArray(value) ? fail("#VALUE!") : Math.trunc(number(value)));

function worksOn(holidays: Value): (day: number) => boolean {
  const free = new Set(numbers([holidays]).map(Math.floor));
  return (day) => (((day - 2) % 7) + 7) % 7 < 5 && !free.has(day);
}

/** Monday to Friday, less any holidays. */
export const WORKING_DAYS: Record<string, (...args: Value[]) => unknown> = {
  NETWORKDAYS: (start, end, holidays = []) => {
    const [from, to] = [whole(start), whole(end)];
    const [first, last] = [Math.min(from, to), Math.max(from, to)];
    const [weeks, isWeekday] = [Math.floor((last - first + 1) / 7), worksOn([])];
    let count = weeks * 5;
    for (let day = first + weeks * 7; need(last <= LAST && first >= -LAST) && day <= last; day++)
      count += +isWeekday(day);
    for (const day of new Set(numbers([holidays]).map(Math.floor)))
      count -= +(day >= first && day <= last && isWeekday(day));
    return from <= to ? count : -count;
  },
  WORKDAY: (start, days, holidays = []) => {
    const [works, step] = [worksOn(holidays), Math.sign(whole(days))];
    let day = whole(start);
    need(Math.abs(whole(days)) <= 100_000 && Math.abs(day) <= LAST);
    for (let left = Math.abs(whole(days)); left > 0; left -= +works(day)) day += step;
    return day;
  },
};
