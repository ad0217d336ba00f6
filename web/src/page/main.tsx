/** Our own page: the chat, with the window's address, title and colour scheme. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { App } from "./App";
import { Chat } from "./Chat";
import { confineFrames } from "./host";
import { mathsStyles } from "./libraries";
import { Server } from "./server";
import { recall, remember } from "./storage";
import type { Place, Scheme } from "./surroundings";
import { language } from "./text";
import "./styles";

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const systemScheme = (): Scheme => (systemDark.matches ? "dark" : "light");
const server = new Server();

const place: Place = {
  root: document.documentElement,
  thread: () => new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") as string,
  link: () => (location.hash ? null : new URLSearchParams(location.search).get("link")),
  note(thread, isStep) {
    const address = Object.assign(new URL(location.href), { hash: encodeURIComponent(thread) });
    address.searchParams.delete("link");
    history[isStep ? "pushState" : "replaceState"](null, "", address);
  },
  listen(follow) {
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  },
  show(thread, { name }) {
    document.title = thread?.turns.length && thread.title ? `${thread.title} · ${name}` : name;
  },
  startAfresh: () => location.replace(location.pathname),
};

/** It has the system's scheme, unless the person picked the other one. */
function Page() {
  const current = () => recall<Scheme>("scheme") ?? systemScheme();
  const [scheme, setScheme] = useState(current);
  useEffect(() => systemDark.addEventListener("change", () => setScheme(current())), []);
  const pick = (picked: Scheme) => {
    remember("scheme", picked === systemScheme() ? null : picked);
    setScheme(picked);
  };
  return (
    <App server={server} place={place} look={{ scheme }}>
      {(given) => <Chat {...given} onScheme={pick} />}
    </App>
  );
}

document.documentElement.lang = language;
document.adoptedStyleSheets.push(mathsStyles());
confineFrames();
render(<Page />, document.body);
