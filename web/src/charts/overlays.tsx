/** What is laid over a series: its band or whiskers, and its fitted line. */
import { groups } from "d3-array";
import { TEXT } from "./colors";
import type { Series } from "./panel";

type Place = (value: number) => number;

/** The values that a scale must hold to show all of these series. */
export const reachOf = (series: Series[]) =>
  series.flatMap(({ values, band, trend = [] }) => [values, band?.lows ?? [], band?.highs ?? [], trend].flat());

const hasBand = ({ band }: Series, row: number) => band?.lows[row] != null && band.highs[row] != null;

/** `rows` are in the order of x. A blank ends a band, unless the rows are points, which have no neighbours. */
export function overPlane(series: Series[], rows: number[], x: Place, y: Place, isJoined = false) {
  const through = (own: number[], values: (number | null)[]) => own.map((row) => [x(row), y(Number(values[row]))]);
  return series.map((one) => {
    const { band, trend = [], color } = one;
    let gaps = 0;
    const runs = groups(rows, (row) => {
      gaps += Number(!isJoined && !hasBand(one, row));
      return hasBand(one, row) ? gaps : -1;
    }).filter(([run]) => run >= 0);
    const outline = runs.map(
      ([, own]) => band && `M${through(own, band.lows).join(" ")} ${through(own, band.highs).reverse().join(" ")}Z`,
    );
    const fitted = rows.filter((row) => trend[row] != null);
    const ink = `color-mix(in srgb, ${color} 70%, ${TEXT})`;
    return [
      band && <path key="band" d={outline.join("")} fill={band.color} stroke={band.color} opacity={0.2} />,
      fitted.length > 1 && (
        <path
          key="fit"
          d={`M${through([fitted[0], fitted[fitted.length - 1]], trend).join(" ")}`}
          stroke={ink}
          stroke-width={2}
          stroke-dasharray="7 4"
        />
      ),
    ];
  });
}

/** `middle` is where a row's mark stands, and `place` where a value lies along it. */
export function whiskers(one: Series, middle: Place, place: Place, sideways: boolean, color = TEXT) {
  const { band } = one;
  const strokes = band?.lows.map((low, row) => {
    const [at, from, to] = [middle(row), place(Number(low)), place(Number(band.highs[row]))];
    if (!hasBand(one, row)) return "";
    return sideways ? `M${from},${at - 4}v8m0,-4H${to}m0,-4v8` : `M${at - 4},${from}h8m-4,0V${to}m-4,0h8`;
  });
  return strokes && <path d={strokes.join("")} fill="none" stroke={color} stroke-width={1.5} />;
}
