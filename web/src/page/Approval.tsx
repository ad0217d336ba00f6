/** A call that waits for the person, and then what became of it, as the server has recorded that. */

import type { ToolCall } from "@ag-ui/client";
import { ShieldCheck } from "lucide";
import { useEffect } from "preact/hooks";
import { Icon } from "./buttons";
import { t } from "./text";
import type { Thread, Turn } from "./thread";

const POLL_MS = 1500;

function parse(json: unknown) {
  try {
    return JSON.parse(json as string);
  } catch {
    return undefined; // still streaming
  }
}

type Props = { call: ToolCall; turn: Turn; thread: Thread; busy: boolean };

export function Approval({ call, turn, thread, busy }: Props) {
  const record = thread.approvals[call.id];
  // A call goes on after Stop, and no run is there to report its end.
  useEffect(() => {
    if (record?.status !== "running" || busy) return;
    const timer = setInterval(() => thread.refresh().catch(() => {}), POLL_MS);
    return () => clearInterval(timer);
  }, [record?.status, busy]);

  const wanted = parse(call.function.arguments);
  if (!wanted) return null;
  const status = record?.status ?? (turn.step ? "asked" : "lapsed");
  return (
    <div class="panel approval" data-status={status}>
      <h2>
        <Icon of={ShieldCheck} />
        {t.approval[status]}
        {wanted.tool && <code>{wanted.tool}</code>}
      </h2>
      <dl>
        {Object.entries(parse(wanted.arguments) ?? wanted.arguments ?? {}).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{typeof value === "string" ? value : JSON.stringify(value)}</dd>
          </div>
        ))}
      </dl>
      {status === "sent" && !turn.step && <p>{t.noResult}</p>}
      {status === "failed" && <p>{t.mayHaveRun}</p>}
      {(status === "done" || status === "failed") && record.result && (
        <details>
          <summary>{t.details}</summary>
          <pre>{record.result}</pre>
        </details>
      )}
      {status === "asked" && wanted.ranBefore && <p class="warning">{t.ranBefore}</p>}
      {status === "asked" && (
        <div class="row">
          <button type="button" class="primary" disabled={busy} onClick={() => thread.decide(call.id, true)}>
            {t.approve}
          </button>
          <button type="button" disabled={busy} onClick={() => thread.decide(call.id, false)}>
            {t.decline}
          </button>
        </div>
      )}
    </div>
  );
}
