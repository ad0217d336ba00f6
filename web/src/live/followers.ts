/** For a document that shows an answer's prose and holds its frames: the chat page, or a saved answer. */
import { useMemo, useRef, useState } from "preact/hooks";
import { useLibrary } from "../page/libraries";
import type { Graph } from "./answer";
import type { Follower, Surroundings } from "./follower";

/** One for each graph that has something to follow, once the library has come. */
export function useFollowers(graphs: Graph[], host: Omit<Surroundings, "onChange">): Map<Graph, Follower> {
  const followed = graphs.filter(({ models }) => Object.keys(models).length > 0);
  const Made = useLibrary("live", followed.length > 0);
  const [, changed] = useState({});
  const known = useRef(new Map<Graph, Follower>());
  return useMemo(() => {
    const make = (graph: Graph) =>
      known.current.get(graph) ?? (Made && new Made(graph, { ...host, onChange: () => changed({}) }));
    known.current = new Map(followed.flatMap((graph) => (Made ? [[graph, make(graph) as Follower]] : [])));
    return known.current;
  }, [Made, followed.length, followed.at(-1)]);
}
