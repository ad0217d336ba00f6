/** Shares a grid of six columns out among the tiles, in their order, so that every row is full. */

const COLUMNS = 6;
const LEAST_WIDTH = 310;

/** `isWide` says which tiles need a row to themselves. */
export function spans(isWide: boolean[], width: number): number[] {
  const most = Math.max(1, Math.min(3, Math.floor(width / LEAST_WIDTH)));
  const found: number[] = [];
  while (found.length < isWide.length) {
    const next = isWide.indexOf(true, found.length);
    const run = Math.max(1, (next < 0 ? isWide.length : next) - found.length);
    const inRow = Math.floor(run / Math.ceil(run / most)); // four stand two and two, not three and one
    found.push(...Array(inRow).fill(COLUMNS / inRow));
  }
  return found;
}
