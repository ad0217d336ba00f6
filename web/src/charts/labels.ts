/** The numbers that stand by the marks. Each is written by its own series, with that one's unit and decimals. */
import { compact, format } from "../runtime/format";
import type { Series } from "./panel";
import { widest } from "./text";
import { tickUnit } from "./units";

const MAX_LABELS = 120;

/** The ways to write all values of these series, first in full. None makes two values of a series read alike. */
export function wordings(series: Series[]): string[][] {
  const short =
    (significant: number) =>
    (value: number, { unit, digits }: Series) =>
      Math.abs(value) < 100 ? format(value, tickUnit(unit), digits) : compact(value, tickUnit(unit), significant);
  const writers = [(value: number, { show }: Series) => show(value), ...[3, 4, 5].map(short)];
  const ways = writers.map((write) =>
    series.map((own) => own.values.map((value) => (value === null ? "–" : write(value, own)))),
  );
  const keepsApart = (way: string[][]) => way.every((texts, at) => new Set(texts).size >= new Set(ways[0][at]).size);
  return ways.filter(keepsApart).map((way) => way.flat());
}

/** Series after series, their values in full if they fit, else shortened, else not at all. */
export function fitting(series: Series[], room: number): string[] {
  const ways = series.length * (series[0]?.values.length ?? 0) > MAX_LABELS ? [] : wordings(series);
  return ways.find((texts) => widest(texts, 12, 600) <= room) ?? [];
}
