// An app that uses what the example leaves out: tools, a component, approvals, context, state and a dark scheme.
import { createCatalog } from "@copilotkit/a2ui-renderer";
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

const cell = z.object({ text: z.string() });
const catalog = createCatalog(
  { plan_cards: { props: z.object({ rows: z.array(z.object({ name: cell, price: cell })) }) } },
  {
    plan_cards: ({ props, dispatch }) =>
      props.rows.map(({ name, price }) => (
        <button type="button" key={name.text} onClick={() => dispatch({ event: { name: "pick", context: { plan: name.text } } })}>
          {name.text} {price.text}
        </button>
      )),
  },
  { includeBasicCatalog: true },
);
let chatAgent: ReturnType<typeof useAgent>["agent"];
const showRows = {
  name: "showRows",
  description: "showRows",
  parameters: z.object({}),
  handler: async ({ id, content }) =>
    chatAgent.setMessages(chatAgent.messages.map((message) => (message.id === id ? { ...message, content } : message))),
};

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
  chatAgent = agent;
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
    a2ui={{ catalog }}
    openGenerativeUI={{ sandboxFunctions: [showRows] }}
    enableInspector={false}
  >
    <Chat />
  </CopilotKit>,
);
