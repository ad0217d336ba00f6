/** The libraries that only some answers need. Each is fetched when first used, unless a saved file has brought it. */
import { useEffect, useState } from "preact/hooks";
import type { Highlight } from "../libraries/code";
import type { Live } from "../libraries/live";
import type { Maths } from "../libraries/maths";

type Libraries = { code: Highlight; live: Live; maths: Maths };

const loading = new Map<string, Promise<unknown>>();
const loaded = <N extends keyof Libraries>(name: N): Libraries[N] | undefined =>
  Reflect.get(window, `touchable_${name}`);

function add(tag: string, fields: object) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), fields, { onload, onerror })),
  );
}

function load(name: keyof Libraries) {
  const style = name === "maths" && add("link", { rel: "stylesheet", href: "static/maths.css" });
  return Promise.all([add("script", { src: `static/${name}.js` }), style]).catch(() => loading.delete(name));
}

export function useLibrary<N extends keyof Libraries>(name: N, wanted = true): Libraries[N] | undefined {
  const [, arrived] = useState(false);
  useEffect(() => {
    if (!wanted || (loaded(name) && !loading.has(name))) return;
    loading.set(name, loading.get(name) ?? load(name));
    loading.get(name)?.then(() => arrived(true));
  }, [name, wanted]);
  return loaded(name);
}
