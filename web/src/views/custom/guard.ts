/** The first script in the frame that holds a model's code. */

export type ToGuard =
  | { type: "theme"; scheme?: string; tokens: string }
  | { type: "values"; values: object }
  | { type: "content"; css: string; html: string; script?: string; fields?: Field[]; storage?: string };

/** What a field holds, or whether it is ticked. */
export type Field = string | boolean;

export type FromGuard =
  | { type: "height"; height: number }
  | { type: "error"; message: string }
  | { type: "fields"; fields: Field[] }
  | { type: "storage"; storage: string }
  | { type: "prompt"; text: string }
  | { type: "late"; text: string }
  | { type: "link"; url: string };

/** It is put into the frame as its own source text, so it can use nothing from outside itself. */
export function guard(mostStored: number) {
  // No policy covers WebRTC. It is removed, and then no new script may start, so no inner frame can bring it back.
  for (const name of Object.getOwnPropertyNames(window))
    if (/^(webkit)?RTC/.test(name)) Reflect.deleteProperty(window, name);
  const policy = { httpEquiv: "Content-Security-Policy", content: "script-src 'unsafe-eval'" };
  // A host with a sandbox of its own may forbid eval. There the model's code is an ordinary script, under its rules.
  let locked = true;
  try {
    new Function();
    document.head.append(Object.assign(document.createElement("meta"), policy));
  } catch {
    locked = false;
  }

  // The card listens on this port alone, and the model's code never gets hold of it.
  const { port1, port2 } = new MessageChannel();
  const post: (message: FromGuard) => void = port1.postMessage.bind(port1);
  const now = performance.now.bind(performance);
  const root = document.documentElement;
  const style = document.head.appendChild(document.createElement("style"));

  let clickedAt = Number.NEGATIVE_INFINITY;
  const noteClick = (event: Event) => {
    if (event.isTrusted) clickedAt = now();
  };
  addEventListener("click", noteClick, true);
  const ask = async (message: FromGuard) => {
    const clicked = now() - clickedAt < 1000;
    if (!clicked && clickedAt > 0 && message.type === "prompt") post({ type: "late", text: message.text });
    clickedAt = Number.NEGATIVE_INFINITY;
    if (clicked) post(message);
    return { ok: clicked };
  };
  const remote = {
    sendPrompt: ({ text }: { text: string }) => ask({ type: "prompt", text }),
    openLink: ({ url }: { url: string }) => ask({ type: "link", url }),
  };
  Object.assign(window, { Websandbox: { connection: { remote } } });
  addEventListener("click", (event) => {
    const url = (event.target as Element).closest?.("a")?.getAttribute("href");
    if (url == null || event.defaultPrevented) return;
    event.preventDefault();
    if (url.startsWith("#")) document.getElementById(url.slice(1))?.scrollIntoView({ block: "nearest" });
    else remote.openLink({ url });
  });

  const fields = () => [
    ...document.querySelectorAll<HTMLInputElement>("input:not([type=password], [type=file]), select, textarea"),
  ];
  const holder = ({ type }: HTMLInputElement) => (type === "checkbox" || type === "radio" ? "checked" : "value");
  addEventListener(
    "input",
    ({ isTrusted }) => isTrusted && post({ type: "fields", fields: fields().map((one) => one[holder(one)]) }),
  );
  /** Fields are known by their places, so they are filled in only if there are as many as before. */
  function restore(kept: Field[]) {
    for (const [at, field] of fields().length === kept.length ? fields().entries() : []) {
      if (field[holder(field)] === kept[at]) continue;
      Reflect.set(field, holder(field), kept[at]);
      for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
    }
  }

  /** A frame with no origin has no `localStorage`. This one is kept with the widget's state. */
  function provideStorage(kept = "{}") {
    let items: Record<string, string> = JSON.parse(kept);
    const write = (next: typeof items) => {
      const storage = JSON.stringify(next);
      if (storage.length > mostStored)
        throw new DOMException(`localStorage holds ${mostStored} characters.`, "QuotaExceededError");
      items = next;
      post({ type: "storage", storage });
      return true;
    };
    const methods = {
      getItem: (key: string) => (Object.hasOwn(items, key) ? items[key] : null),
      setItem: (key: string, value: unknown) => write({ ...items, [key]: String(value) }),
      removeItem: (key: string) => write(Object.fromEntries(Object.entries(items).filter(([own]) => own !== `${key}`))),
      clear: () => write({}),
      key: (at: number) => Object.keys(items)[at] ?? null,
    };
    const value = new Proxy(methods, {
      get: (_, key: string) =>
        key === "length" ? Object.keys(items).length : (Reflect.get(methods, key) ?? items[key]),
      set: (_, key: string, item) => methods.setItem(key, item),
      deleteProperty: (_, key: string) => methods.removeItem(key),
      has: (_, key) => key in items,
      ownKeys: () => Object.keys(items),
      getOwnPropertyDescriptor: (_, key) => Object.getOwnPropertyDescriptor(items, key),
    });
    Object.defineProperty(window, "localStorage", { value, configurable: true });
  }

  // Listeners are first called once the whole script has run, since they may use what it declares further down.
  let [values, hasRun] = [{}, false];
  const listeners: ((values: object) => void)[] = [];
  const onValues = (listener: (values: object) => void) => listeners.push(listener) && hasRun && listener(values);
  Object.assign(window, { onValues });

  const report = (error: unknown) => post({ type: "error", message: String(error) });
  addEventListener("error", ({ error, message }) => message.startsWith("ResizeObserver") || report(error ?? message));
  addEventListener("unhandledrejection", ({ reason }) => report(reason));

  // Content that follows the frame's height would grow for ever, so a change that came with a resize is not chased.
  let [content, settled, chased] = [0, innerHeight, 0];
  addEventListener("resize", () => {
    const height = innerHeight;
    requestAnimationFrame(() => requestAnimationFrame(() => (settled = height)));
  });
  function measure() {
    const flow = Math.ceil(root.getBoundingClientRect().height);
    const height = root.scrollHeight > innerHeight ? root.scrollHeight : flow;
    if (height === content || flow === 0) return;
    content = height;
    chased = innerHeight === settled ? 0 : chased + 1;
    if (chased < 2) post({ type: "height", height });
  }

  /** The policy above also stops `onclick="…"`, so such attributes are compiled here, in the script's own scope. */
  function wireHandlers(compile: (source: string) => unknown) {
    const wire = (element: Element) => {
      for (const { name, value } of element.attributes)
        if (name.startsWith("on") && name in element)
          Reflect.set(element, name, function (this: Element, event: Event) {
            return (compile(`(function(event){${value}\n})`) as (event: Event) => unknown).call(this, event);
          });
    };
    const wireAll = (node: Node) => node instanceof Element && [node, ...node.querySelectorAll("*")].forEach(wire);
    wireAll(document.body);
    new MutationObserver((changes) => {
      for (const { type, target, addedNodes } of changes)
        (type === "attributes" ? [target] : addedNodes).forEach(wireAll);
    }).observe(root, { childList: true, subtree: true, attributeFilter: ["onclick", "oninput", "onchange"] });
  }

  addEventListener("message", ({ source, data }: MessageEvent<ToGuard>) => {
    if (source !== parent) return;
    if (data.type === "theme") {
      root.style.cssText = data.tokens;
      if (data.scheme) root.dataset.scheme = data.scheme;
      return;
    }
    if (data.type === "values") {
      values = data.values;
      for (const listener of listeners) listener(values);
      return;
    }
    style.textContent = data.css;
    document.body.innerHTML = data.html;
    document.body.inert = data.script === undefined;
    if (data.script === undefined) return;
    provideStorage(data.storage);
    new ResizeObserver(measure).observe(root);
    if (locked) {
      Object.assign(window, { wireHandlers });
      // biome-ignore lint/security/noGlobalEval: running this code is what the frame is for
      window.eval(`wireHandlers((source) => eval(source));\n${data.script}`);
    } else {
      document.head.append(Object.assign(document.createElement("script"), { textContent: data.script }));
    }
    hasRun = true;
    for (const listener of [...listeners]) listener(values);
    // Scripts wait for these, and they have long gone by.
    document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
    dispatchEvent(new Event("load"));
    restore(data.fields ?? []);
  });
  addEventListener("load", () => parent.postMessage("ready", "*", [port2]), { once: true });
}
