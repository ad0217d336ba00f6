/** A card's own lines, which a person can correct and run. Only this panel of the page runs them, and no frame. */

import { useEffect, useRef, useState } from "preact/hooks";
import { ofStored, reasonOf } from "./recomputing";
import { t } from "./text";
import type { Thread } from "./thread";

const MAX_ROWS = 16;

export function Lines({ widget, thread, onClose }: { widget: string; thread: Thread; onClose(): void }) {
  const [lines, setLines] = useState<string>();
  const [failure, setFailure] = useState("");
  const [isRunning, setRunning] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    thread
      .saveControls()
      .then(() => ofStored(thread, "GET", `widgets/${encodeURIComponent(widget)}/lines`))
      .then(async (response) => setLines((await response.json()).lines))
      .catch((error) => setFailure(reasonOf(error)));
  }, []);
  useEffect(() => field.current?.focus(), [lines === undefined]);

  const canRun = Boolean(lines?.trim()) && !isRunning && !thread.running;
  async function run() {
    if (!canRun) return;
    setRunning(true);
    await thread.editByHand(widget, lines as string).then(onClose, (error) => setFailure(reasonOf(error)));
    setRunning(false);
  }
  return (
    <div class="panel lines">
      <p class="note">{t.linesNote}</p>
      {lines !== undefined && (
        <textarea
          ref={field}
          aria-label={t.lines}
          spellcheck={false}
          autocapitalize="off"
          rows={Math.min(MAX_ROWS, lines.split("\n").length + 1)}
          value={lines}
          onInput={(event) => setLines(event.currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && run()}
        />
      )}
      {failure && <p role="alert">{failure}</p>}
      <div class="row">
        <button type="button" class="primary" disabled={!canRun} onClick={run}>
          {t.runLines}
        </button>
        <button type="button" onClick={onClose}>
          {t.cancel}
        </button>
      </div>
    </div>
  );
}
