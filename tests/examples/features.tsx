// An app that uses what the example leaves out: tools, a component, approvals, context, state and a dark scheme.
import {
  CopilotChat,
  CopilotKit,
  useAgent,
  useAgentContext,
  useComponent,
  useFrontendTool,
  useHumanInTheLoop,
} from "@copilotkit/react-core/v2";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";
import { z } from "zod";

const threadId = crypto.randomUUID();

function useApproval(name: string) {
  useHumanInTheLoop({
    name,
    description: "Asks the person first.",
    render: ({ args, respond }) =>
      respond && (
        <p>
          {JSON.stringify(args)}
          <button type="button" onClick={() => respond({ approved: true })}>
            Approve
          </button>
          <button type="button" onClick={() => respond({ approved: false })}>
            Decline
          </button>
        </p>
      ),
  });
}

function Chat() {
  const { agent } = useAgent();
  useEffect(() => agent.subscribe({ onStateDeltaEvent: () => ({ state: agent.state }) }).unsubscribe, [agent]);
  useAgentContext({ description: "The open order", value: { number: "A-17" } });
  useFrontendTool({
    name: "stock_of",
    description: "How many of an item are in stock.",
    parameters: z.object({ item: z.string() }),
    handler: async ({ item }) => ({ item, count: 42 }),
  });
  useComponent({
    name: "show_badge",
    description: "Shows a badge.",
    parameters: z.object({ label: z.string() }),
    render: ({ label }) => <mark>{label}</mark>,
  });
  useApproval("confirm_order");
  useApproval("touchable_approve");
  return (
    <div style={{ display: "grid", gridTemplateRows: "auto auto minmax(0, 1fr)", height: "100%" }}>
      <input aria-label="Note" onChange={({ target }) => agent.setState({ ...agent.state, note: target.value })} />
      <output>{JSON.stringify(agent.state)}</output>
      <CopilotChat threadId={threadId} />
    </div>
  );
}

createRoot(document.getElementById("app") as HTMLElement).render(
  <CopilotKit
    runtimeUrl="/api/copilotkit"
    useSingleEndpoint={false}
    threadId={threadId}
    properties={{ touchable: { scheme: "dark" } }}
    enableInspector={false}
  >
    <Chat />
  </CopilotKit>,
);
