/** The frame's own document as a standalone file, for a host with no server of ours behind it. */
import type { Patch } from "../live/answer";
import { session } from "./session";

const script = document.currentScript?.textContent ?? "";

/** A copy follows no graph, so the inputs that need one stay where they are. */
function fixed(patch: Patch | undefined): Patch | undefined {
  const held = { ...patch?.settled, ...(patch?.view.marked ? { rows: null } : {}) };
  const offers = Object.entries(held).map(([name, rest]) => [name, { values: [rest], rest }]);
  return patch && { ...patch, offers: Object.fromEntries(offers) };
}

export function standalone(title: string, payload = session.payload): Blob {
  const page = document.implementation.createHTMLDocument(title);
  const policy = document.querySelectorAll("meta[http-equiv], style");
  page.head.insertAdjacentHTML(
    "afterbegin",
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width">',
  );
  // Only our own style sheet goes along. A host's may hide overflow.
  page.head.append(
    ...[...policy]
      .filter((one) => one.localName === "meta" || one.textContent?.includes("#touchable"))
      .map((one) => one.cloneNode(true)),
  );
  const data = JSON.stringify([payload, session.state, fixed(session.patch)]).replaceAll("<", "\\u003c");
  for (const textContent of [script, `Touchable.show(...${data})`]) {
    page.body.append(Object.assign(page.createElement("script"), { textContent }));
  }
  return new Blob([`<!doctype html>${page.documentElement.outerHTML}`], { type: "text/html" });
}
