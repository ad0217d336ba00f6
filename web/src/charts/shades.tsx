/** Shades for values: one hue from the least to the greatest, or two that meet at zero. */
import { extent, range } from "d3-array";
import { color, mix } from "./colors";
import { widthOf } from "./text";

export function shades(values: Iterable<number | null>, palest = 0.1, deepest = 1) {
  const [low = 0, high = 0] = extent(values as Iterable<number>);
  const diverges = low < 0 && high > 0;
  const depth = (value: number) =>
    diverges ? Math.abs(value) / Math.max(-low, high) : (value - low) / (high - low || 1);
  const fill = (value: number) => mix(color(diverges && value < 0 ? 5 : 0), palest + (deepest - palest) * depth(value));
  return {
    fill,
    key: (show: (value: number) => string, x: number, y: number) => (
      <g transform={`translate(${x} ${y})`}>
        <text y={10}>{show(low)}</text>
        <g transform={`translate(${widthOf(show(low)) + 6} 0)`}>
          {range(9).map((at) => (
            <rect key={at} x={at * 12} y={1} width={12} height={10} fill={fill(low + ((high - low) * at) / 8)} />
          ))}
          <text x={114} y={10}>
            {show(high)}
          </text>
        </g>
      </g>
    ),
  };
}
