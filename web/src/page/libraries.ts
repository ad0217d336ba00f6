/** The libraries that only some answers need. Each is fetched when first used, unless a saved file has brought it. */
import { useEffect, useState } from "preact/hooks";
import type { Highlight } from "../libraries/code";
import type { Live } from "../libraries/live";
import type { Maths } from "../libraries/maths";
import { address } from "./address";

type Libraries = { code: Highlight; live: Live; maths: Maths };

const loading = new Map<string, Promise<unknown>>();
const loaded = <N extends keyof Libraries>(name: N): Libraries[N] | undefined =>
  Reflect.get(window, `touchable_${name}`);

let sheet: CSSStyleSheet | undefined;
/** It is empty until there is maths to show. Whatever holds the chat adopts it. */
export const mathsStyles = () => (sheet ??= new CSSStyleSheet());

/** Only the document can declare fonts, and nothing else of ours may style a host's page. */
async function loadMathsStyles() {
  const { cssRules } = await mathsStyles().replace(await (await fetch(address("static/maths.css"))).text());
  const fonts = new CSSStyleSheet();
  for (const rule of cssRules) if (rule instanceof CSSFontFaceRule) fonts.insertRule(rule.cssText);
  document.adoptedStyleSheets.push(fonts);
}

function load(name: keyof Libraries) {
  const src = address(`static/${name}.js`);
  const script = new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
  return Promise.all([script, name === "maths" && loadMathsStyles()]).catch(() => loading.delete(name));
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
