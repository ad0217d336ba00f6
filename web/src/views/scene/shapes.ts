/** Each shape's triangles, made to fill a unit cube. Round shapes are made about y, and then laid along their axis. */
import type { SceneSolid } from "../../generated/views";

type Point = [number, number, number];
export type Triangles = { position: number[]; normal: number[] };

const TEETH_PER_UNIT = 4;
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

function addQuad({ position, normal }: Triangles, corners: Point[], normals: Point[]) {
  for (const corner of [0, 1, 2, 0, 2, 3]) {
    position.push(...corners[corner]);
    normal.push(...normals[corner]);
  }
}

/** Turns a profile of [radius, y, the normal's radial part, the normal's y] about the y axis. */
function lathe(profile: number[][], sides = 48): Triangles {
  const mesh: Triangles = { position: [], normal: [] };
  const turned = (out: number, y: number, side: number): Point => {
    const angle = (2 * Math.PI * side) / sides;
    return [out * Math.cos(angle), y, out * Math.sin(angle)];
  };
  for (const row of range(profile.length - 1))
    for (const side of range(sides)) {
      const corners = [
        [row, side],
        [row + 1, side],
        [row + 1, side + 1],
        [row, side + 1],
      ];
      addQuad(
        mesh,
        corners.map(([at, step]) => turned(profile[at][0], profile[at][1], step)),
        corners.map(([at, step]) => turned(profile[at][2], profile[at][3], step)),
      );
    }
  return mesh;
}

/** Part of an ellipse with its centre at (out, y), as a profile. Angles are in turns. */
function arc(out: number, y: number, wide: number, tall: number, from: number, to: number) {
  return range(17).map((step) => {
    const angle = 2 * Math.PI * (from + ((to - from) * step) / 16);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [out + wide * cos, y + tall * sin, cos / wide, sin / tall];
  });
}

/** Gives thickness along y to an outline of [x, z] that can be seen whole from its centre. */
function prism(outline: number[][], inner = 0): Triangles {
  const mesh: Triangles = { position: [], normal: [] };
  for (const [index, [x, z]] of outline.entries()) {
    const [nextX, nextZ] = outline[(index + 1) % outline.length];
    const wall: Point[] = [
      [x, -0.5, z],
      [x, 0.5, z],
      [nextX, 0.5, nextZ],
      [nextX, -0.5, nextZ],
    ];
    addQuad(mesh, wall, Array(4).fill([nextZ - z, 0, x - nextX]));
    const [near, next] = [inner / Math.hypot(x, z), inner / Math.hypot(nextX, nextZ)];
    for (const y of [-0.5, 0.5])
      addQuad(
        mesh,
        [
          [x * near, y, z * near],
          [x, y, z],
          [nextX, y, nextZ],
          [nextX * next, y, nextZ * next],
        ],
        Array(4).fill([0, y, 0]),
      );
  }
  return mesh;
}

/** The teeth stand a quarter of a step off the x axis, so that two gears with even teeth mesh side by side unturned. */
function gear(teeth: number): Triangles {
  const [root, tip] = [0.5 - 1.2 / teeth, 0.5 + 0.9 / teeth];
  const tooth = [
    [-0.29, root],
    [-0.24, 0.5],
    [-0.11, tip],
    [0.11, tip],
    [0.24, 0.5],
    [0.29, root],
  ];
  const outline = range(teeth).flatMap((index) =>
    tooth.map(([offset, out]) => {
      const angle = (2 * Math.PI * (index - 0.25 + offset)) / teeth;
      return [out * Math.cos(angle), out * Math.sin(angle)];
    }),
  );
  const [rim, hub] = [root * 0.82, root * 0.3];
  const face = (y: number) => [
    [0, y, 0, y],
    [hub, y, 0, y],
    [hub, y, 1, y],
    [hub * 1.15, y * 0.4, 1, y],
    [hub * 1.15, y * 0.4, 0, y],
    [rim * 0.92, y * 0.4, 0, y],
    [rim * 0.92, y * 0.4, -1, y],
    [rim, y, -1, y],
    [rim, y, 0, y],
    [root * 0.95, y, 0, y],
  ];
  const parts = [prism(outline, root * 0.9), lathe(face(0.5)), lathe(face(-0.5))];
  return { position: parts.flatMap((part) => part.position), normal: parts.flatMap((part) => part.normal) };
}

const SQUARE = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0.5, 0.5],
  [-0.5, 0.5],
];
const WINGS = [
  [0, -0.5],
  [0.5, 0.22],
  [0.5, 0.5],
  [0, 0.3],
  [-0.5, 0.5],
  [-0.5, 0.22],
];
const FIN = [
  [-0.5, 0.1],
  [0.5, -0.5],
  [0.5, 0.4],
  [-0.5, 0.5],
];
const base = [
  [0, -0.5, 0, -1],
  [0.5, -0.5, 0, -1],
];

const MAKERS = {
  box: () => prism(SQUARE),
  wing: (upright: number) => prism(upright ? FIN : WINGS),
  sphere: () => lathe(arc(0, 0, 0.5, 0.5, -0.25, 0.25)),
  cylinder: () => lathe([...base, [0.5, -0.5, 1, 0], [0.5, 0.5, 1, 0], [0.5, 0.5, 0, 1], [0, 0.5, 0, 1]]),
  cone: () => lathe([...base, ...range(9).map((step) => [0.5 - step / 16, step / 8 - 0.5, 2, 1])]),
  capsule: (cap: number) => lathe([...arc(0, cap - 0.5, 0.5, cap, -0.25, 0), ...arc(0, 0.5 - cap, 0.5, cap, 0, 0.25)]),
  torus: (tube: number) => lathe(arc(0.5 - tube, 0, tube, 0.5, 0, 1), 96),
  gear,
};

/** The axis (0, 1 or 2) that a shape of this size lies along, and the one number that its triangles depend on. */
export function formOf(shape: SceneSolid["shape"], size: number[]): { axis: number; detail: number } {
  const sides = size.map((side) => Math.max(Math.abs(side), 1e-9));
  const unlike = (axis: number) => Math.abs(Math.log(sides[(axis + 1) % 3] / sides[(axis + 2) % 3]));
  const best = (score: (axis: number) => number) =>
    [1, 2, 0].reduce((one, other) => (score(other) > score(one) ? other : one));
  if (shape === "box" || shape === "sphere") return { axis: 1, detail: 0 };
  if (shape === "wing") return sides[0] < sides[1] ? { axis: 0, detail: 1 } : { axis: 1, detail: 0 };
  const flat = shape === "torus" || shape === "gear";
  const axis = best((one) => (shape === "capsule" ? sides[one] : flat ? -sides[one] : -unlike(one)));
  const [length, width] = [sides[axis], sides[(axis + 1) % 3]];
  const details: Record<string, number> = {
    capsule: Math.min(0.5, Math.max(0.22, width / length / 2)),
    torus: Math.min(0.2, length / width / 2),
    gear: Math.max(6, Math.min(200, Math.round(width * TEETH_PER_UNIT))),
  };
  return { axis, detail: Number((details[shape] ?? 0).toPrecision(shape === "gear" ? 3 : 2)) };
}

/** Along x a shape's top points right; along z it points away from the viewer, the way that a vehicle faces. */
export function trianglesOf(shape: SceneSolid["shape"], axis: number, detail: number): Triangles {
  const { position, normal } = MAKERS[shape](detail);
  const lay = (values: number[]) =>
    range(values.length / 3).flatMap((index) => {
      const [x, y, z] = values.slice(3 * index, 3 * index + 3);
      return [
        [y, -x, z],
        [x, y, z],
        [x, z, -y],
      ][axis];
    });
  return { position: lay(position), normal: lay(normal) };
}
