// A stock CopilotKit chat. Touchable needs no component here, only three functions for its widgets' buttons.
import { CopilotChat, CopilotKit, useAgent, useCopilotKit } from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { createRoot } from "react-dom/client";
import { z } from "zod";

// The thread is in the address, so a reload comes back to it.
location.hash ||= crypto.randomUUID();
const threadId = location.hash.slice(1);

let send: (text: string) => void;

/** A widget's own code may call these too, so each checks its arguments, and acts only just after a click. */
function onClick<T>(name: string, parameters: z.ZodType<T>, act: (args: T) => void) {
  const handler = async (args: unknown) => {
    const inWidget = document.activeElement instanceof HTMLIFrameElement;
    if (inWidget && navigator.userActivation.isActive) act(parameters.parse(args));
  };
  return { name, description: name, parameters, handler };
}

const openGenerativeUI = {
  sandboxFunctions: [
    onClick("sendPrompt", z.object({ text: z.string().min(1).max(4000) }), ({ text }) => send(text)),
    onClick("openLink", z.object({ url: z.string().startsWith("https://") }), ({ url }) =>
      open(url, "_blank", "noopener"),
    ),
    onClick("downloadFile", z.object({ name: z.string(), base64: z.string() }), ({ name, base64 }) => {
      const href = `data:application/octet-stream;base64,${base64}`;
      Object.assign(document.createElement("a"), { href, download: name }).click();
    }),
  ],
};

function Chat() {
  const { agent } = useAgent();
  const { copilotkit } = useCopilotKit();
  send = (content) => {
    if (agent.isRunning) return;
    agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
    copilotkit.runAgent({ agent });
  };
  return <CopilotChat threadId={threadId} attachments={{ enabled: true }} />;
}

createRoot(document.getElementById("app") as HTMLElement).render(
  <CopilotKit
    runtimeUrl="/api/copilotkit"
    useSingleEndpoint={false}
    threadId={threadId}
    openGenerativeUI={openGenerativeUI}
    enableInspector={false}
  >
    <Chat />
  </CopilotKit>,
);
