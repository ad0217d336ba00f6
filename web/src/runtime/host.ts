/** Whoever shows the widget: our page, CopilotKit's sandbox, an MCP Apps host, or nobody (a saved file). */
import type { FromFrame, Json, PaperTable, Payload, ToFrame } from "../bridge";
import type { Patch } from "../live/answer";
import { connectMcp } from "./mcp";
import { session } from "./session";

const STATE_GAP_MS = 30;

export type Download = Omit<Extract<FromFrame, { type: "download" }>, "type">;
export type ExportFormat = Extract<FromFrame, { type: "export" }>["format"];

/** A host answers a prompt once it has sent or refused it. `told` says that it has shown the person why itself. */
export type Reply = { ok?: boolean; told?: boolean };

/** What a host can do. A widget offers something else for whatever is missing. */
export interface Host {
  name: "page" | "sandbox" | "mcp" | "none";
  prompt?(text: string): unknown;
  /** Adds a note to the person's own, and answers as for a prompt. */
  remember?(text: string): unknown;
  link?(url: string): unknown;
  download?(file: Download): unknown;
  export?(format: ExportFormat): void;
  /** Gives the rows behind a mark of a dashboard, or a page of a table. */
  behind?(mark: Json): Promise<Json>;
  /** Passes a request on to the server's route of this name. */
  recompute?(request: Json): unknown;
  /** Stores a `widget`'s `state`, or with neither gives the thread's `controls`. */
  controls?(request: Json): unknown;
  /** Gives the app's own component other rows, as the new `content` of the activity with this `id`. */
  showRows?(activity: Json): unknown;
  /** Opens the page's editor for the widget's lines. */
  lines?(): void;
  resize?(height: number): void;
  tables?(tables: PaperTable[], isForPaper: boolean): void;
}

export interface Frame {
  show(payload: Payload, state?: Json, patch?: Patch): void;
  patch(patch?: Patch): void;
  adopt(host: Host): void;
  paper(isOn: boolean): void;
}

type Remote = Record<string, ((args: Json) => Promise<unknown>) | undefined>;
declare const Websandbox: { connection: { remote: Remote } } | undefined;

export function setTheme(
  scheme?: "light" | "dark",
  tokens: Record<string, string> = {},
  root = document.documentElement,
): void {
  if (scheme) root.dataset.scheme = scheme;
  for (const [name, value] of Object.entries(tokens)) root.style.setProperty(`--${name.replace(/^--/, "")}`, value);
}

/** Finds the host. Inside a frame we greet in both protocols, and adopt whichever answers. */
export function connect(frame: Frame): void {
  // This comes first, since a file that Open Intelligent UI saves has a Websandbox that does nothing.
  if (parent === window) {
    frame.adopt({ name: "none", link: (url) => open(url, "_blank", "noopener"), download: saveFile });
  } else if (typeof Websandbox !== "undefined") {
    frame.adopt(sandbox(() => Websandbox.connection.remote));
  } else {
    connectPage(frame);
    connectMcp(frame, setTheme);
  }
}

function connectPage(frame: Frame): void {
  // With `includeUserActivation`, Chromium tells the page whether a person clicked in this very frame.
  const options = { targetOrigin: "*", includeUserActivation: true };
  const post = (message: FromFrame) => parent.postMessage(message, options);
  const waiting: ((reply: Reply) => void)[] = [];
  const asking = new Map<number, (reply: Json) => void>();
  let lastId = 0;
  const page: Host = {
    name: "page",
    prompt: (text) => new Promise((resolve) => post({ type: "prompt", text, id: waiting.push(resolve) - 1 })),
    remember: () => new Promise((resolve) => post({ type: "remember", id: waiting.push(resolve) - 1 })),
    link: (url) => post({ type: "link", url }),
    download: (file) => post({ type: "download", ...file }),
    export: (format) => post({ type: "export", format, state: session.state }),
    behind: (mark) =>
      new Promise((resolve) => {
        asking.set(++lastId, resolve);
        post({ type: "behind", id: lastId, mark });
      }),
    lines: () => post({ type: "lines" }),
    resize: (height) => post({ type: "height", height }),
    tables: (tables, isForPaper) => post({ type: "tables", tables, isForPaper }),
  };
  // A dragged slider changes the state on every frame, and the page limits our rate.
  let [isResting, told] = [false, session.state];
  const tell = () => {
    if (isResting) return;
    [isResting, told] = [true, session.state];
    post({ type: "state", state: told });
    setTimeout(() => {
      isResting = false;
      if (told !== session.state) tell();
    }, STATE_GAP_MS);
  };
  addEventListener("message", ({ source, data }: MessageEvent<ToFrame | null>) => {
    if (source === parent && data?.type === "reply" && data.outcome !== "queued")
      waiting[data.id ?? -1]?.({ ok: data.outcome === "sent", told: true });
    if (source === parent && data?.type === "behind") {
      asking.get(data.id)?.(data.reply);
      asking.delete(data.id);
    }
    if (source === parent && data?.type === "patch") frame.patch(data.patch);
    if (source === parent && data?.type === "paper") frame.paper(data.isOn);
    if (source !== parent || (data?.type !== "show" && data?.type !== "theme")) return;
    session.onState = tell;
    if (data.type === "show") for (const name of data.lacks ?? []) delete page[name];
    frame.adopt(page);
    if (data.type === "theme") return setTheme(data.scheme, data.tokens);
    frame.show(data.payload, data.state, data.patch);
  });
  post({ type: "ready" });
}

/** The app's functions are looked up at each use, since they may arrive after we start. */
function sandbox(remote: () => Remote): Host {
  return {
    name: "sandbox",
    get prompt() {
      return remote().sendPrompt && ((text: string) => remote().sendPrompt?.({ text }));
    },
    get remember() {
      return remote().remember && ((text: string) => remote().remember?.({ text }));
    },
    get link() {
      return remote().openLink && ((url: string) => remote().openLink?.({ url }));
    },
    get recompute() {
      return remote().recompute && ((request: Json) => remote().recompute?.(request));
    },
    get controls() {
      return remote().controls && ((request: Json) => remote().controls?.(request));
    },
    showRows: (activity) => remote().showRows?.(activity),
    get download() {
      return remote().downloadFile && ((file: Download) => remote().downloadFile?.(file));
    },
  };
}

function saveFile({ name, mime, base64 }: Download): void {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: mime }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
