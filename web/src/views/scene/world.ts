/** A scene's solids in WebGL: their places, their light, and a camera that keeps them in view. */
import { Camera, Geometry, Mesh, Program, Renderer, Transform, Vec3 } from "ogl";
import type { SceneSolid, SceneView } from "../../generated/views";
import { formOf, trianglesOf } from "./shapes";

/** The numbers of a triple, or nothing where a formula has no value. */
export type Reader = (terms: SceneSolid["at"]) => number[] | undefined;
/** Where the person looks from: radians round and above the scene, and how close. */
export type Orbit = { around: number; above: number; zoom: number };

const FIELD_OF_VIEW = 26;
const HALVES = [-0.5, 0, 0.5];
const CUBE = HALVES.flatMap((x) => HALVES.flatMap((y) => HALVES.map((z) => new Vec3(x, y, z))));
const CORNERS = CUBE.filter((point) => point.every(Boolean));
const BALL = CUBE.filter((point) => point.some(Boolean)).map((point) => point.clone().normalize().scale(0.52));
const ROUNDED = ["sphere", "capsule", "torus", "gear"];

/** The plain colour words, in tones that sit well together. Any other CSS colour is taken as it is. */
const TONES: Record<string, string> = {
  red: "#e5533d",
  orange: "#f08c2e",
  yellow: "#f7ce46",
  gold: "#eab23a",
  green: "#22a878",
  teal: "#1d9ea8",
  cyan: "#56c8e8",
  blue: "#3d74ee",
  navy: "#22356e",
  purple: "#8660d6",
  pink: "#ee8fb8",
  brown: "#9a6a45",
  white: "#fafbfd",
  gray: "#939bab",
  grey: "#939bab",
  silver: "#c4cad4",
  black: "#2a2e37",
};

const VERTEX = `
attribute vec3 position, normal;
uniform mat4 modelMatrix, viewMatrix, projectionMatrix;
uniform mat3 normalMatrix;
uniform vec2 ground;
varying vec3 facing;
void main() {
  vec4 place = modelMatrix * vec4(position, 1.);
  place.y = mix(place.y, ground.y, ground.x);
  facing = normalize(normalMatrix * normal);
  gl_Position = projectionMatrix * viewMatrix * place;
}`;

// The lights go with the camera, so that no side is ever dark. With ground.x set, a solid is drawn flat, as its shadow.
const FRAGMENT = `
precision highp float;
uniform vec3 colour;
uniform vec2 ground;
varying vec3 facing;
void main() {
  vec3 n = normalize(facing), key = normalize(vec3(-.4, .75, .55));
  float light = .24 + .16 * n.y + .14 * max(n.z, 0.) + .66 * max(dot(n, key), 0.);
  float gloss = .16 * pow(max(dot(n, normalize(key + vec3(0., 0., 1.))), 0.), 48.);
  vec3 lit = pow(pow(colour, vec3(2.2)) * light + gloss, vec3(1. / 2.2));
  gl_FragColor = mix(vec4(min(lit, 1.), 1.), vec4(0., .004, .016, .13), ground.x);
}`;

function rgb(name: string): number[] {
  const context = document
    .createElement("canvas")
    .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  context.fillStyle = TONES.gray;
  context.fillStyle = TONES[name.toLowerCase()] ?? name; // a canvas ignores what is no colour
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((part) => part / 255);
}

export class World {
  /** A scene with orbits has no ground, and a night sky. */
  inSpace = false;
  start: Orbit = { around: 0, above: 0, zoom: 1 };
  private renderer: Renderer;
  private camera: Camera;
  private root = new Transform();
  private ground = { value: [0, 0] };
  private solids: { part: SceneSolid; mesh: Mesh; form: string }[] = [];
  private centre = new Vec3();
  private radius = 1;
  private reach: Vec3[] = [];

  /** Throws where there is no WebGL. */
  constructor(
    canvas: HTMLCanvasElement,
    private groups: SceneView["groups"],
  ) {
    this.renderer = new Renderer({
      canvas,
      alpha: true,
      premultipliedAlpha: true,
      antialias: true,
      preserveDrawingBuffer: true, // or the canvas prints blank
      dpr: Math.min(2, devicePixelRatio),
    });
    const { gl } = this.renderer;
    const colour = { value: [0, 0, 0] };
    const program = new Program(gl, {
      vertex: VERTEX,
      fragment: FRAGMENT,
      cullFace: false,
      uniforms: { colour, ground: this.ground },
    });
    this.camera = new Camera(gl, { fov: FIELD_OF_VIEW });
    for (const { parts } of groups) {
      const group = new Transform();
      group.setParent(this.root);
      for (const part of parts) {
        const [mesh, tone] = [
          new Mesh(gl, { geometry: new Geometry(gl), program, frustumCulled: false }),
          rgb(part.color),
        ];
        mesh.onBeforeRender(() => (colour.value = tone)).setParent(group);
        this.solids.push({ part, mesh, form: "" });
      }
    }
  }

  /** Moves everything. Euler angles in ogl apply as y, x, z: yaw, pitch, roll. */
  pose(read: Reader) {
    const place = (node: Transform, { at, turn }: Pick<SceneSolid, "at" | "turn">, size: SceneSolid["size"]) => {
      const [position, degrees, sides] = [read(at), read(turn), read(size)];
      node.visible = Boolean(position && degrees && sides && sides.filter(Boolean).length > 1);
      if (!position || !degrees || !sides) return;
      const [x, y, z] = degrees.map((angle) => (angle * Math.PI) / 180);
      const thinnest = Math.max(...sides.map(Math.abs)) / 1000;
      node.position.fromArray(position);
      node.rotation.set(x, y, z);
      node.scale.fromArray(sides.map((side) => side || thinnest));
    };
    for (const [index, group] of this.groups.entries()) place(this.root.children[index], group, [1, 1, 1]);
    for (const { mesh, part } of this.solids) place(mesh, part, part.size);
    this.root.updateMatrixWorld();
  }

  private get shown() {
    return this.solids.filter(({ mesh }) => mesh.visible && mesh.parent?.visible);
  }

  /** Points that enclose the present pose. */
  outline(): Vec3[] {
    return this.shown.flatMap(({ mesh, part }) =>
      (ROUNDED.includes(part.shape) ? BALL : CORNERS).map((point) => point.clone().applyMatrix4(mesh.worldMatrix)),
    );
  }

  /** Aims at these points, lays the ground under them, and picks the side that shows them best. */
  frame(points: Vec3[]) {
    const ends = (pick: (a: number, b: number) => number) =>
      new Vec3(
        ...[0, 1, 2].map((axis) => points.reduce((end, point) => pick(end, point[axis]), points[0]?.[axis] ?? 0)),
      );
    const [low, high] = [ends(Math.min), ends(Math.max)];
    this.inSpace = this.shown.some(
      ({ part, mesh }) => part.shape === "torus" && formOf("torus", mesh.scale).detail < 0.01,
    );
    this.radius = low.distance(high) / 2 || 1;
    const floor = low.y - this.radius * 0.16;
    this.ground.value[1] = floor;
    this.reach = this.inSpace ? points : [...points, ...points.map(({ x, z }) => new Vec3(x, floor, z))];
    this.centre.add(low, high).scale(0.5);
    this.centre.y -= this.radius * 0.1;
    const upright = high.z - low.z < (high.y - low.y) / 2;
    this.start = upright
      ? { around: 0.34, above: 0.2, zoom: 1 }
      : { around: 0.6, above: this.inSpace ? 0.52 : 0.4, zoom: 1 };
  }

  /** How far off the camera must start to see all of these points. */
  distance(aspect: number, points = this.reach): number {
    const { around, above } = this.start;
    const back = direction(around, above);
    const [right, up] = [direction(around + Math.PI / 2, 0), direction(around, above + Math.PI / 2)];
    const slope = Math.tan((FIELD_OF_VIEW * Math.PI) / 360) * 0.92;
    return points.reduce((most, point) => {
      const offset = point.clone().sub(this.centre);
      return Math.max(
        most,
        offset.dot(back) + Math.max(Math.abs(offset.dot(right)) / aspect, Math.abs(offset.dot(up))) / slope,
      );
    }, this.radius);
  }

  /** Draws, and returns where on the canvas each label points. */
  draw(width: number, height: number, { around, above, zoom }: Orbit, distance: number) {
    const { renderer, camera } = this;
    if (renderer.width !== width || renderer.height !== height) renderer.setSize(width, height);
    camera.perspective({ aspect: width / height, near: distance / zoom / 20, far: distance / zoom + 20 * distance });
    camera.position.copy(
      direction(around, above)
        .scale(distance / zoom)
        .add(this.centre),
    );
    camera.lookAt(this.centre);

    for (const solid of this.shown) {
      const { axis, detail } = formOf(solid.part.shape, solid.mesh.scale);
      if (solid.form === `${axis} ${detail}`) continue;
      const { position, normal } = trianglesOf(solid.part.shape, axis, detail);
      const attribute = (values: number[]) => ({ size: 3, data: new Float32Array(values) });
      solid.mesh.geometry.remove();
      solid.mesh.geometry = new Geometry(renderer.gl, { position: attribute(position), normal: attribute(normal) });
      solid.form = `${axis} ${detail}`;
    }
    const shadow = !this.inSpace && camera.position.y > this.ground.value[1];
    for (const flat of shadow ? [1, 0] : [0]) {
      this.ground.value = [flat, this.ground.value[1]];
      if (shadow && !flat) renderer.gl.clear(renderer.gl.DEPTH_BUFFER_BIT);
      renderer.render({ scene: this.root, camera, sort: false, clear: flat === 1 || !shadow });
    }

    return this.shown.flatMap(({ mesh, part }) => {
      if (!part.label) return [];
      const point = anchorOf(part, mesh.scale).applyMatrix4(mesh.worldMatrix);
      const pixels = (height * camera.projectionMatrix[5]) / 2 / point.distance(camera.position);
      const radius = part.shape === "sphere" ? (Math.min(...mesh.scale.map(Math.abs)) * pixels) / 2 : 0;
      camera.project(point);
      return Math.abs(point.z) < 1
        ? { text: part.label, x: ((1 + point.x) * width) / 2, y: ((1 - point.y) * height) / 2, radius }
        : [];
    });
  }
}

const direction = (around: number, above: number) =>
  new Vec3(Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above));

/** A long slab's middle is often inside something else, as a wing's is, and a ring's is empty. */
function anchorOf({ shape }: SceneSolid, size: number[]): Vec3 {
  const sides = size.map(Math.abs);
  const [longest, middle] = sides.toSorted((a, b) => b - a);
  const slab = (shape === "box" || shape === "wing") && longest > 2 * middle;
  const point = new Vec3(0, 0, shape === "wing" ? 0.3 : 0);
  if (slab || shape === "torus") point[sides.indexOf(longest)] = slab ? 0.4 : 0.5;
  return point;
}
