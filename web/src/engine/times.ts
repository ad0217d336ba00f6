/** Times, which are shares of a day as in a spreadsheet. renderers/quantities/times.py reads and writes them alike. */
import { fail, need, number, type Scalar } from "./values";

export const [CLOCK, SPAN] = ["time:day", "time:span"];
export const SECONDS = 86_400;
export const isTime = (unit: string) => unit === CLOCK || unit === SPAN;

const WRITTEN = /^(\d{1,3})(?::([0-5]\d))?(?::([0-5]\d))? ?([ap]m)?$/i;

export function timeOf(text: string): number | undefined {
  const [, hours, minutes, seconds = 0, half] = WRITTEN.exec(text.trim()) ?? [];
  if (half ? Number(hours) > 12 : !minutes) return undefined;
  const whole = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return (whole * 3600 + Number(minutes ?? 0) * 60 + Number(seconds)) / SECONDS;
}

export function timeText(value: number, unit: string, language = ""): string {
  const all = Math.round(value * SECONDS);
  const count = unit === CLOCK ? ((all % SECONDS) + SECONDS) % SECONDS : Math.abs(all);
  const two = (part: number) => String(Math.floor(part)).padStart(2, "0");
  const hours = Math.floor(count / 3600);
  const tail = `:${two((count % 3600) / 60)}${count % 60 ? `:${two(count % 60)}` : ""}`;
  if (unit === SPAN) return `${all < 0 ? "-" : ""}${hours}${tail}`;
  return ["en", "en-US"].includes(language)
    ? `${hours % 12 || 12}${tail} ${hours < 12 ? "AM" : "PM"}`
    : two(hours) + tail;
}

function secondsOf(time: Scalar): number {
  const days = (typeof time === "string" ? timeOf(time) : undefined) ?? number(time);
  return need(days >= 0) ? Math.round(days * SECONDS) % SECONDS : 0;
}

export const TIMES: Record<string, (...args: Scalar[]) => unknown> = {
  TIME: (...parts) => {
    const whole = parts.map(number).map(Math.trunc);
    const seconds = whole.reduce((sum, part) => sum * 60 + part);
    return need(seconds >= 0 && Math.max(...whole) <= 32_767) && (seconds % SECONDS) / SECONDS;
  },
  TIMEVALUE: (text) =>
    typeof text === "string" ? secondsOf(timeOf(text) ?? fail("#VALUE!")) / SECONDS : fail("#VALUE!"),
  HOUR: (time) => Math.floor(secondsOf(time) / 3600),
  MINUTE: (time) => Math.floor(secondsOf(time) / 60) % 60,
  SECOND: (time) => secondsOf(time) % 60,
};
