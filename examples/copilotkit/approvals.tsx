// A tool that changes something waits here for the person's word. Touchable keeps the record of each call, and this
// draws it. `useHumanInTheLoop` would hold the run open instead, and with it any message that is typed meanwhile.
import { useAgent, useCopilotKit, useRenderTool } from "@copilotkit/react-core/v2";
import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { z } from "zod";

const OUTCOMES = {
  asked: "",
  approved: "Approved, and not run yet.",
  sent: "Approved, and sent to the agent. No result has come back.",
  running: "Approved, and running…",
  done: "Approved, and done.",
  failed: "Approved, but it failed. Some of it may have taken effect.",
  declined: "Declined. It was not run.",
  lapsed: "It was not run.",
};
type Statuses = Record<string, keyof typeof OUTCOMES | undefined>;

const Calls = createContext({ statuses: {} as Statuses, decide: async (_id: string, _approved: boolean) => {} });

function Approval({ id, tool, given }: { id: string; tool?: string; given: unknown }) {
  const { statuses, decide } = useContext(Calls);
  const [isSending, setSending] = useState(false);
  const status = statuses[id];
  const button = (approved: boolean) => (
    <button
      type="button"
      disabled={isSending}
      style={{ marginRight: 8, padding: "4px 12px", border: "1px solid", borderRadius: 8 }}
      onClick={({ detail }) => {
        if (detail > 1) return; // the second half of a double click may land on another call's button
        setSending(true);
        decide(id, approved).finally(() => setSending(false));
      }}
    >
      {approved ? "Approve" : "Decline"}
    </button>
  );
  return (
    <div style={{ margin: "8px 0", overflowWrap: "anywhere" }}>
      <code>
        {tool} {JSON.stringify(given)}
      </code>
      <div role="status" style={{ minHeight: 36 }}>
        {status && OUTCOMES[status]}
        {status === "asked" && button(true)}
        {status === "asked" && button(false)}
      </div>
    </div>
  );
}

type Props = { inTurn(run: () => Promise<void>): Promise<void>; children: ReactNode };

export function Approvals({ inTurn, children }: Props) {
  const { agent } = useAgent({ updates: [] });
  const { copilotkit } = useCopilotKit();
  const [statuses, setStatuses] = useState<Statuses>({});
  useEffect(
    () =>
      agent.subscribe({
        onCustomEvent: ({ event: { name, value } }) => {
          if (name === "touchable.approval") setStatuses((all) => ({ ...all, [value.id]: value.status }));
        },
      }).unsubscribe,
    [agent],
  );
  useRenderTool({
    name: "touchable_approve",
    parameters: z.object({ tool: z.string(), arguments: z.unknown() }),
    render: ({ toolCallId, parameters }) => (
      <Approval id={toolCallId} tool={parameters.tool} given={parameters.arguments} />
    ),
  });

  const decide = (toolCallId: string, approved: boolean) =>
    inTurn(async () => {
      // A verdict that never reached Touchable must not go along with this one.
      agent.setMessages(agent.messages.filter((sent) => sent.role !== "tool" || sent.toolCallId !== toolCallId));
      agent.addMessage({ id: crypto.randomUUID(), role: "tool", toolCallId, content: JSON.stringify({ approved }) });
      await copilotkit.runAgent({ agent });
    });
  return <Calls value={{ statuses, decide }}>{children}</Calls>;
}
