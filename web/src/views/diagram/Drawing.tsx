/** A laid-out diagram as SVG. A picked node keeps its paths lit, and dims the rest. */
import type { Ref } from "preact";
import type { DiagramView } from "../../generated/views";
import { type Layout, LINE, type Text } from "./layout";

/** The edges that lead to the node and away from it. In a sequence, those are its own messages. */
function pathsOf({ type, edges }: DiagramView, picked: number): boolean[] {
  if (type === "sequence") return edges.map(({ source, target }) => source === picked || target === picked);
  const reach = (from: "source" | "target", to: "source" | "target") => {
    const reached = new Set([picked]);
    for (const node of reached) for (const edge of edges) if (edge[from] === node) reached.add(edge[to]);
    return reached;
  };
  const [before, after] = [reach("target", "source"), reach("source", "target")];
  return edges.map(({ source, target }) => before.has(target) || after.has(source));
}

function Lines({ lines, x, y }: Text) {
  return (
    <text>
      {lines.map((text, row) => (
        <tspan key={row} x={x} y={y + LINE * (row - (lines.length - 1) / 2) + 4.5}>
          {text.trim()}
        </tspan>
      ))}
    </text>
  );
}

const corner = ({ x, y, width, height }: Text) => ({ x: x - width / 2, y: y - height / 2, width, height });

function Shape(node: Layout["nodes"][number]) {
  const { x, y, width, height } = corner(node);
  if (node.role !== "decision") return <rect class="shape" {...corner(node)} rx={node.role === "step" ? 8 : 19} />;
  return (
    <path
      class="shape"
      d={`M${x} ${node.y}L${x + 15} ${y}h${width - 30}L${x + width} ${node.y}l-15 ${height / 2}H${x + 15}z`}
    />
  );
}

interface Props {
  view: DiagramView;
  layout: Layout;
  scale: number;
  picked: number | null;
  /** The edge that a person has stepped to. */
  step: number | null;
  /** A draft has none. */
  pick?(node: number | null): void;
  svg: Ref<SVGSVGElement>;
}

export function Drawing({ view, layout, scale, picked, step, pick, svg }: Props) {
  const { width, height, nodes, edges } = layout;
  const lit = picked !== null ? pathsOf(view, picked) : step === null ? undefined : edges.map((_, at) => at === step);
  const litNodes = new Set(view.edges.flatMap(({ source, target }, index) => (lit?.[index] ? [source, target] : [])));
  const light = (on?: boolean) => (lit ? (on ? "lit" : "dim") : "");
  const spoken = (node: number) =>
    view.edges
      .flatMap(({ source, target, label }) => (source === node ? `${label} → ${view.nodes[target]}` : []))
      .join("; ");
  const control = (node: number) =>
    pick && {
      role: "button" as const,
      tabindex: 0,
      "aria-label": view.nodes[node],
      "aria-description": spoken(node),
      "aria-pressed": picked === node,
      onClick: () => pick(picked === node ? null : node),
      onKeyDown(event: KeyboardEvent) {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        pick(picked === node ? null : node);
      },
    };
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: the box that scrolls it has the name
    <svg ref={svg} class="diagram" viewBox={`0 0 ${width} ${height}`} width={width * scale} height={height * scale}>
      {["arrow", "arrow-lit"].map((id) => (
        <marker
          key={id}
          id={id}
          markerUnits="userSpaceOnUse"
          markerWidth="9"
          markerHeight="8"
          refX="8"
          refY="4"
          orient="auto"
        >
          <path d="M0 0 9 4 0 8z" />
        </marker>
      ))}
      {view.type === "sequence" &&
        nodes.map(({ x, y }) => <path key={x} class="lifeline" d={`M${x} ${y}V${height - 8}`} />)}
      {edges.map(({ path }, index) => (
        <path
          key={index}
          class={`edge ${light(lit?.[index])}`}
          d={path}
          marker-end={view.type === "tree" ? undefined : `url(#arrow${lit?.[index] ? "-lit" : ""})`}
        />
      ))}
      {edges.map(
        ({ label }, index) =>
          label.lines.length > 0 && (
            <g key={index} class={`label ${view.type} ${light(lit?.[index])}`}>
              <rect {...corner(label)} rx={5} />
              <Lines {...label} />
            </g>
          ),
      )}
      {nodes.map((node, index) => (
        <g key={index} class={`node ${node.role} ${light(litNodes.has(index))}`} {...control(index)}>
          <Shape {...node} />
          <Lines {...node} />
        </g>
      ))}
    </svg>
  );
}
