/** A widget that follows its own graph, in a host that does not: CopilotKit's sandbox, or a file of one widget. */
import type { Json } from "../bridge";
import type { Live } from "../libraries/live";
import type { Graph } from "../live/answer";
import { recomputeOf } from "./actions";
import { session } from "./session";

export function follow(graph: Graph, draw: () => void): void {
  const [{ widget }] = Object.values(graph.models);
  const onChange = () => {
    session.patch = follower.patch(widget);
    draw();
  };
  const Follower: Live = Reflect.get(window, "touchable_live");
  const follower = new Follower(graph, { recompute: recomputeOf(graph), onChange });
  session.following = { graph, follower, widget };
  session.onState = (state: Json) => follower.update({ [widget]: state });
  session.onState(session.state);
}
