/** The names of solids, set outward from the middle of the picture and clear of each other. */
import { type Box, inside, overlap, textWidth } from "../../runtime/measure";

/** A line ends at a ball's edge, `radius` from its centre, and at a dot on anything else. */
export type Anchor = { text: string; x: number; y: number; radius: number };

const HEIGHT = 22;
const MAX_LETTERS = 28;
const TRIES = [30, 52, 76].flatMap((out) => [0, 0.6, -0.6, 1.2, -1.2, 2, -2, 3].map((turn) => [out, turn]));

export function Labels({ anchors, width, height }: { anchors: Anchor[]; width: number; height: number }) {
  const taken: Box[] = anchors.map(({ x, y, radius }) => ({
    x: x - radius - 4,
    y: y - radius - 4,
    width: 2 * radius + 8,
    height: 2 * radius + 8,
  }));
  taken.push({ x: width - 104, y: 0, width: 104, height: 42 }, { x: 0, y: 0, width: 80, height: 42 });
  return (
    <svg aria-hidden="true">
      {anchors.map(({ text, x, y, radius }, index) => {
        const name = [...text].length > MAX_LETTERS ? `${[...text].slice(0, MAX_LETTERS - 1).join("")}…` : text;
        const wide = textWidth(name, 12, 550) + 16;
        const outward = Math.atan2(y - height / 2 - 12, x - width / 2);
        const box = TRIES.map(([gap, turn]) => {
          const out = radius ? radius + gap / 2 : gap;
          const [cos, sin] = [Math.cos(outward + turn), Math.sin(outward + turn)];
          return {
            x: x + cos * (out + wide / 2) - wide / 2,
            y: y + sin * (out + HEIGHT / 2) - HEIGHT / 2,
            width: wide,
            height: HEIGHT,
          };
        }).find((one) => inside(one, width, height) && !taken.some((other) => overlap(one, other)));
        if (!box) return null;
        taken.push(box);
        const [dx, dy] = [box.x + wide / 2 - x, box.y + HEIGHT / 2 - y];
        const edge = radius / Math.hypot(dx, dy);
        return (
          <g key={index} class="callout">
            <path d={`M${x + dx * edge} ${y + dy * edge}L${x + dx} ${y + dy}`} />
            {!radius && <circle cx={x} cy={y} r={2.5} />}
            <rect {...box} rx={HEIGHT / 2} />
            <text x={box.x + wide / 2} y={box.y + 15}>
              {name}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
