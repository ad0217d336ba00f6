/** What both elements share: a shadow root, the host's theme and the host's token. */

import { type ComponentChildren, render } from "preact";
import { App, type Given } from "../page/App";
import { address } from "../page/address";
import { mathsStyles } from "../page/libraries";
import { Server } from "../page/server";
import type { Look, Place } from "../page/surroundings";
import { language } from "../page/text";
import type { Thread } from "../page/thread";

type Token = string | (() => string | Promise<string>) | null | undefined;

/** No event says that an inherited CSS variable has changed. */
const THEME_MS = 300;

// A constructed sheet needs nothing of the host's `style-src`. Inside a shadow root, nothing is `:root`.
const styles = new CSSStyleSheet();
const styled = fetch(address("static/embed.css"))
  .then((response) => response.text())
  .then((css) => styles.replace(css.replaceAll(":root", ".embedded")));

/** Each of our tokens can be set as `--touchable-NAME`. The host's own `--accent` or `--border` means nothing here. */
function lookOf(element: Element): Look {
  const style = getComputedStyle(element);
  const isDark = style.colorScheme.includes("dark");
  const isLight = style.colorScheme.includes("light") && !matchMedia("(prefers-color-scheme: dark)").matches;
  const rule = [...styles.cssRules].find(({ cssText }) => cssText.includes("--series-1:")) as CSSStyleRule;
  const names = [...rule.style].flatMap((name) => (name.startsWith("--") ? name.slice(2) : []));
  const tokens = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--touchable-${name}`)]));
  return { scheme: isDark && !isLight ? "dark" : "light", tokens };
}

export abstract class TouchableElement extends HTMLElement {
  static observedAttributes = ["token", "token-url", "thread", "answer"];

  protected shown?: Thread;
  #token: Token;
  #server = this.#newServer();
  #tokens = 0;
  #look?: Look;
  #timer?: ReturnType<typeof setInterval>;
  #follow?: () => void;
  readonly #place: Place = {
    element: this,
    root: Object.assign(document.createElement("div"), { className: "embedded", lang: language }),
    thread: () => this.thread,
    link: () => null,
    note: (thread) => this.#note(thread),
    listen: (follow) => {
      this.#follow = follow;
      return () => (this.#follow = undefined);
    },
    show: (thread) => this.show(thread),
    startAfresh: () => {
      this.#server.leave();
      this.#server = this.#newServer();
      if (this.shown?.id === this.thread) this.#note(""); // and not one that the host has named for the next person
      render(null, this.#place.root);
      this.#server.renew();
      this.draw();
    },
  };

  protected abstract content(given: Given): ComponentChildren;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles, mathsStyles()];
    shadow.append(this.#place.root);
    // To the host these come from an element that is no field, so its one-letter shortcuts would fire.
    shadow.addEventListener("keydown", (event) => {
      const { key, ctrlKey, metaKey, target } = event as KeyboardEvent;
      if (key?.length === 1 && !ctrlKey && !metaKey && (target as Element).matches("input, textarea"))
        event.stopPropagation();
    });
  }

  get token() {
    return this.#token;
  }

  set token(token: Token) {
    if (token === this.#token) return;
    const hasLeft = !token && this.#server.identity;
    this.#token = token;
    if (hasLeft) this.#place.startAfresh();
    else this.#renew();
  }

  get thread() {
    return this.getAttribute("thread") ?? "";
  }

  set thread(id: string) {
    this.setAttribute("thread", id ?? "");
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null) {
    if ((before ?? "") === (value ?? "") && name !== "token-url") return; // one address may now give another's token
    if (name === "token") this.token = value;
    else if (name === "token-url") this.token = value && (() => tokenAt(value));
    else if (name === "thread") this.#follow?.();
    this.draw();
  }

  async connectedCallback() {
    // A framework may have set these before this script came, and they would hide the setters.
    for (const name of TouchableElement.observedAttributes.filter((name) => Object.hasOwn(this, name))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    await styled;
    if (!this.isConnected || this.#timer) return;
    const restyle = () => {
      const look = lookOf(this);
      if (JSON.stringify(look) === JSON.stringify(this.#look)) return;
      this.#look = look;
      this.draw();
    };
    this.#timer = setInterval(restyle, THEME_MS);
    this.#server.renew(true);
    restyle();
  }

  /** A frame that is moved loses what it shows, so a move draws everything again. A running turn goes on. */
  disconnectedCallback() {
    clearInterval(this.#timer);
    this.#timer = this.#look = undefined;
    this.#server.saveControls();
    render(null, this.#place.root);
  }

  emit(name: string, detail: unknown) {
    this.dispatchEvent(new CustomEvent(`touchable-${name}`, { detail, bubbles: true, composed: true }));
  }

  protected show(thread?: Thread) {
    this.shown = thread;
  }

  protected draw() {
    if (!this.#look) return;
    const onFailure = (failure: unknown) => this.emit("error", failure);
    const given = { server: this.#server, place: this.#place, look: this.#look, tokens: this.#tokens, onFailure };
    render(<App {...given}>{(given) => this.content(given)}</App>, this.#place.root);
  }

  #renew() {
    if (!this.#look) return;
    this.#server.renew(true);
    this.#tokens++;
    this.draw();
  }

  #note(thread: string) {
    if (thread === this.thread) return;
    const follow = this.#follow;
    this.#follow = undefined;
    this.thread = thread;
    this.#follow = follow;
    this.emit("thread", { thread });
  }

  #newServer() {
    const server = new Server(
      async () => (typeof this.#token === "function" ? await this.#token() : this.#token) ?? "",
    );
    server.onEvent = (event) => {
      this.emit("event", event);
      if (event.type === "CUSTOM" && event.name === "touchable.answer") this.emit("answer", event.value);
    };
    return server;
  }
}

/** An app that refuses has no one signed in. Any other failure may pass. */
async function tokenAt(url: string) {
  const response = await fetch(url, { cache: "no-store" });
  if (response.status === 401 || response.status === 403) return "";
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return (await response.text()).trim().replace(/^"(.*)"$/, "$1");
}
