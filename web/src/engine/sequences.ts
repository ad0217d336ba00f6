/** Functions that give a list, with which a drawing carries an algorithm's state from frame to frame. */
import { compare, each, fail, list, number, type Scalar, truth, type Value } from "./values";

const MAX_LENGTH = 2000;

const whole = (value: Value) => (Array.isArray(value) ? fail("#VALUE!") : Math.trunc(number(value)));
const bounded = (cells: Scalar[]) => (cells.length > MAX_LENGTH ? fail("#SPILL!") : cells);
const within = (cells: Scalar[], place: Value) => (whole(place) - 1 in cells ? whole(place) - 1 : fail("#N/A"));

/** A share from 0 to 1 that depends on its seeds alone, by MurmurHash3's mixing of their bits. */
function share(...seeds: Scalar[]): number {
  let hash = 0x9e3779b9;
  for (const word of new Uint32Array(Float64Array.from(seeds, number).buffer)) {
    hash = Math.imul(hash ^ word ^ (word >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    hash = (hash ^ (hash >>> 16)) + 0x6b43a9b5;
  }
  return ((hash >>> 0) + 0.5) / 2 ** 32;
}

export const SEQUENCES: Record<string, (...args: Value[]) => Value> = {
  SEQUENCE: (count) => bounded(Array.from({ length: Math.min(whole(count), MAX_LENGTH + 1) }, (_, at) => at + 1)),
  SORT: (cells) => [...list(cells)].sort(compare),
  FILTER: (cells, tests) =>
    list(cells).length === list(tests).length ? list(cells).filter((_, at) => truth(list(tests)[at])) : fail("#N/A"),
  HSTACK: (...parts) => bounded(parts.flat()),
  TAKE: (cells, count) => (whole(count) < 0 ? list(cells).slice(whole(count)) : list(cells).slice(0, whole(count))),
  DROP: (cells, count) => (whole(count) < 0 ? list(cells).slice(0, whole(count)) : list(cells).slice(whole(count))),
  SWAP: (given, first, second) => {
    const cells = [...list(given)];
    const [a, b] = [within(cells, first), within(cells, second)];
    [cells[a], cells[b]] = [cells[b], cells[a]];
    return cells;
  },
  PUT: (given, place, value) => {
    const cells = [...list(given)];
    cells[within(cells, place)] = Array.isArray(value) ? fail("#VALUE!") : value;
    return cells;
  },
  RAND: each(share),
};
