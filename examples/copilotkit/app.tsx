// A stock CopilotKit chat. Touchable's widgets need no component here, only some functions for their controls.
import {
  a2uiDefaultTheme,
  CopilotChat,
  CopilotKitProvider,
  createA2UIMessageRenderer,
  useAgent,
  useCopilotKit,
} from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { defaultRehypePlugins } from "streamdown";
import { z } from "zod";
import { Approvals } from "./approvals";
import { planCards } from "./components";

// The thread is in the address, so a reload comes back to it.
location.hash ||= crypto.randomUUID();
const threadId = location.hash.slice(1);

let send: (text: string) => Promise<boolean>;
let isRunning: () => boolean;
let showRows: (id: unknown, content: unknown) => void;
let queue: Promise<unknown> = Promise.resolve();

/** A button that is pressed during an answer waits its turn. CopilotKit would cut that answer off. */
function inTurn<T>(run: () => Promise<T>) {
  const done = queue.then(async () => {
    while (isRunning()) await new Promise((resolve) => setTimeout(resolve, 100));
    return run();
  });
  queue = done.catch(() => {});
  return done;
}

function always(name: string, act: (args: Record<string, unknown>) => unknown) {
  return {
    name,
    description: name,
    parameters: z.record(z.unknown()),
    handler: async (args: Record<string, unknown>) => act(args),
  };
}

/** A widget's own code may call these too, so each checks its arguments, and acts only just after a click. */
function onClick<T>(name: string, parameters: z.ZodType<T>, act: (args: T) => unknown) {
  return always(name, async (args) => {
    const clicked = document.activeElement instanceof HTMLIFrameElement && navigator.userActivation.isActive;
    return { ok: clicked && (await act(parameters.parse(args))) !== false };
  });
}

/** Reaches this thread in Touchable through the app's server, as the signed-in user. No model is called. */
async function touchable(method: string, route: string, args?: unknown) {
  const request = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(args) };
  const reply = await fetch(`/api/${route}?thread=${encodeURIComponent(threadId)}`, request);
  return { ok: reply.ok, ...(await reply.json().catch(() => ({}))) };
}

const openGenerativeUI = {
  sandboxFunctions: [
    onClick("sendPrompt", z.object({ text: z.string().min(1).max(4000) }), ({ text }) => inTurn(() => send(text))),
    onClick("openLink", z.object({ url: z.string().startsWith("https://") }), ({ url }) =>
      open(url, "_blank", "noopener"),
    ),
    onClick("downloadFile", z.object({ name: z.string(), base64: z.string() }), ({ name, base64 }) => {
      const href = `data:application/octet-stream;base64,${base64}`;
      Object.assign(document.createElement("a"), { href, download: name }).click();
    }),
    onClick("remember", z.object({ text: z.string() }), async (note) => (await touchable("POST", "notes", note)).ok),
    always("recompute", (args) => touchable("POST", "recompute", args)),
    always("controls", (args) => (args.widget ? touchable("PUT", "controls", args) : touchable("GET", "controls"))),
    // A run writes its own copy of the messages over any change that is made meanwhile.
    always("showRows", ({ id, content }) => inTurn(async () => showRows(id, content))),
  ],
};

const renderers = [
  planCards((text) => inTurn(() => send(text))),
  createA2UIMessageRenderer({
    theme: a2uiDefaultTheme,
    onAction: (action, forward) => inTurn(() => forward(action)).then(() => null),
  }),
];

// CopilotKit's Markdown stops redrawing a paragraph that grows, unless rehype-harden is left out. Sanitising stays, and
// comes before KaTeX, whose classes it would strip. `streamsText` then asks Touchable for text as it is written.
const { raw, sanitize, katex } = defaultRehypePlugins;
const messageView = { assistantMessage: { markdownRenderer: { rehypePlugins: [raw, sanitize, katex] } } };
const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
const properties = { touchable: { streamsText: true, approves: true, components: ["plan_cards"], locale, timeZone } };

function Chat() {
  const { agent } = useAgent();
  const { copilotkit } = useCopilotKit();
  const [error, setError] = useState("");
  // The banner of <CopilotKit> stays until it is closed. This one goes with the next run.
  useEffect(() => agent.subscribe({ onRunStartedEvent: () => setError("") }).unsubscribe, [agent]);
  useEffect(() => copilotkit.subscribe({ onError: ({ error }) => setError(error.message) }).unsubscribe, [copilotkit]);

  isRunning = () => agent.isRunning;
  showRows = (id, content) =>
    agent.setMessages(agent.messages.map((m) => (m.id === id ? ({ ...m, content } as typeof m) : m)));
  send = (content) =>
    new Promise((resolve) => {
      const { unsubscribe } = agent.subscribe({ onRunStartedEvent: () => resolve(true) });
      agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
      copilotkit.runAgent({ agent }).finally(() => {
        unsubscribe();
        resolve(false);
      });
    });
  return (
    <div style={{ display: "grid", gridTemplateRows: "auto minmax(0, 1fr)", height: "100%" }}>
      <div role="alert" style={error ? { padding: 12, background: "#fdecec", color: "#8c1d18" } : {}}>
        {error}
      </div>
      <Approvals inTurn={inTurn}>
        <CopilotChat
          threadId={threadId}
          attachments={{ enabled: true }}
          messageView={messageView}
          autoScroll="pin-to-send"
        />
      </Approvals>
    </div>
  );
}

createRoot(document.getElementById("app") as HTMLElement).render(
  <CopilotKitProvider
    runtimeUrl="/api/copilotkit"
    useSingleEndpoint={false}
    openGenerativeUI={openGenerativeUI}
    renderActivityMessages={renderers}
    properties={properties}
    enableInspector={false}
  >
    <Chat />
  </CopilotKitProvider>,
);
