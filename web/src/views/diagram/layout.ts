/** Where a diagram's boxes, arrows and labels go. */
import { Graph, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import type { DiagramView } from "../../generated/views";
import { textWidth } from "../../runtime/measure";

export const LINE = 18;
const MARGIN = 8;

/** Wrapped text, by its centre. */
export type Text = { lines: string[]; x: number; y: number; width: number; height: number };
export type Role = "step" | "start" | "end" | "decision";
export type Layout = {
  width: number;
  height: number;
  nodes: (Text & { role: Role })[];
  edges: { path: string; label: Text }[];
};

/** Breaks between words, and inside a word only when it is wider than a line. */
function wrap(text: string, most: number, size: number): Text {
  const measure = (part: string) => textWidth(part.trim(), size, 500);
  const lines: string[] = [];
  for (const word of text.match(/\S+\s*/g) ?? []) {
    const pieces = measure(word) > most ? Array.from(new Intl.Segmenter().segment(word), (one) => one.segment) : [word];
    for (const piece of pieces) {
      if (lines.length && measure(lines.at(-1) + piece) <= most) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return { lines, x: 0, y: 0, width: Math.max(0, ...lines.map(measure)), height: lines.length * LINE };
}

function roleOf({ type, nodes, edges }: DiagramView, node: number): Role {
  const leaving = edges.filter(({ source }) => source === node);
  if (type === "sequence") return "start";
  const start = !edges.some(({ target }) => target === node);
  if (type === "tree") return start ? "start" : "step";
  if (leaving.length && /[?？]$/.test(nodes[node])) return "decision";
  return start || node === 0 ? "start" : leaving.length ? "step" : "end";
}

function boxes(view: DiagramView, most: number): Layout["nodes"] {
  return view.nodes.map((name, node) => {
    const [text, role] = [wrap(name, most, 13), roleOf(view, node)];
    const padding = role === "decision" ? 44 : 28;
    return { ...text, role, width: Math.max(64, text.width + padding), height: text.height + 20 };
  });
}

const smooth = line<{ x: number; y: number }>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

function layered(view: DiagramView, most: number, sideways: boolean): Layout {
  const nodes = boxes(view, most);
  const graph = new Graph({ multigraph: true });
  const spacing = sideways ? { rankdir: "LR", nodesep: 10, ranksep: 40 } : { nodesep: 22, ranksep: 38 };
  graph.setGraph({ ...spacing, edgesep: 16, marginx: MARGIN, marginy: MARGIN });
  for (const [index, node] of nodes.entries()) graph.setNode(`n${index}`, node);
  const labels = view.edges.map(({ source, target, label }, index) => {
    const text = { ...wrap(label, most * 0.75, 12), labelpos: "c", points: [] as { x: number; y: number }[] };
    text.width += label ? 10 : 0;
    if (source !== target) graph.setEdge(`n${source}`, `n${target}`, text, `e${index}`);
    return text;
  });
  // A loop on one node is drawn at its right side, and the node is laid out wide enough to hold it.
  const room = nodes.map((_, node) =>
    Math.max(
      0,
      ...view.edges.map(({ source, target }, index) =>
        source === node && target === node ? labels[index].width + 30 : 0,
      ),
    ),
  );
  for (const [index, node] of nodes.entries()) node.width += 2 * room[index];
  layout(graph, { disableOptimalOrderHeuristic: view.type === "tree" });
  for (const [index, node] of nodes.entries()) node.width -= 2 * room[index];

  if (sideways) {
    const lefts = nodes.map(({ x }) => x - Math.max(...nodes.map((other) => (other.x === x ? other.width : 0))) / 2);
    for (const [index, node] of nodes.entries()) node.x = lefts[index] + node.width / 2;
  }

  const twinned = (a: number, b: number) => view.edges.some(({ source, target }) => source === b && target === a);
  const loops = nodes.map(() => 0);
  const edges = view.edges.map(({ source, target }, index) => {
    const [from, to, label] = [nodes[source], nodes[target], labels[index]];
    if (source === target) {
      const right = from.x + from.width / 2;
      const place = { x: right + 28 + label.width / 2, y: from.y + LINE * loops[source]++ };
      return { path: `M${right - 5} ${from.y - 9}c38 -18 38 36 1 18`, label: { ...label, ...place } };
    }
    if (view.type === "tree")
      return { path: branch(from, to, sideways), label: { ...label, ...(sideways ? { y: to.y } : { x: to.x }) } };
    // Between neighbouring rows, an arrow with no label needs no bend of the layout's, and would swerve at one.
    const direct = label.points.length === 3 && label.lines.length === 0 && !twinned(source, target);
    const bends = direct ? [{ x: (from.x + to.x) / 2, y: label.points[1].y }] : label.points.slice(1, -1);
    return {
      path: smooth([...port(from, bends[0]), ...bends, ...port(to, bends[bends.length - 1]).reverse()]) ?? "",
      label,
    };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, nodes, edges };
}

/** An arrow meets a box squarely, on its top or bottom, and toward the side that it comes from. */
function port(node: Text, toward: { x: number; y: number }) {
  const reach = node.width / 2 - 20;
  const x = node.x + Math.max(-reach, Math.min(reach, (toward.x - node.x) * 0.3));
  const side = Math.sign(toward.y - node.y);
  return [0, 12].map((out) => ({ x, y: node.y + side * (node.height / 2 + out) }));
}

function branch(from: Text, to: Text, sideways: boolean) {
  if (sideways) {
    const [start, end] = [from.x + from.width / 2, to.x - to.width / 2];
    return `M${start} ${from.y}C${start + 22} ${from.y} ${start + 10} ${to.y} ${start + 36} ${to.y}H${end}`;
  }
  const [start, end] = [from.y + from.height / 2, to.y - to.height / 2];
  return `M${from.x} ${start}C${from.x} ${start + 24} ${to.x} ${start + 8} ${to.x} ${start + 34}V${end}`;
}

/** Actors side by side, and their messages one under another. */
function sequence(view: DiagramView, room: number): Layout {
  const gap = Math.max(104, Math.min(240, (room - 2 * MARGIN) / view.nodes.length));
  const nodes = boxes(view, gap - 34).map((node, index) => ({ ...node, x: MARGIN + gap * (index + 0.5) }));
  const tallest = Math.max(...nodes.map(({ height }) => height));
  for (const node of nodes) Object.assign(node, { y: MARGIN + tallest / 2, height: tallest });
  let y = MARGIN + tallest;
  let width = 2 * MARGIN + gap * nodes.length;
  const edges = view.edges.map(({ source, target, label }) => {
    const [from, to] = [nodes[source].x, nodes[target].x];
    const text = wrap(label, Math.max(Math.abs(to - from) - 20, source === target ? gap - 44 : 0), 12);
    text.width += 8;
    y += Math.max(LINE, text.height) + 24;
    if (source !== target)
      return { path: `M${from} ${y}H${to}`, label: { ...text, x: (from + to) / 2, y: y - 3 - text.height / 2 } };
    width = Math.max(width, from + 30 + text.width + MARGIN);
    const middle = y - Math.max(LINE, text.height) / 2;
    return {
      path: `M${from} ${middle - 9}h17a9 9 0 0 1 0 18h-17`,
      label: { ...text, x: from + 30 + text.width / 2, y: middle },
    };
  });
  return { width, height: y + 30, nodes, edges };
}

/** The first layout that fits the room, or else the narrowest. */
export function layOut(view: DiagramView, room: number): Layout {
  if (view.type === "sequence") return sequence(view, room);
  const roomy = layered(view, 170, view.sideways);
  if (roomy.width <= room || view.nodes.length > 40) return roomy;
  const tight = layered(view, 104, view.sideways);
  const turned = view.type === "tree" && tight.width > room ? layered(view, 104, true) : tight;
  return turned.width < tight.width ? turned : tight;
}
