/** What the person asked, which they can word again. */

import type { UserMessage } from "@ag-ui/client";
import { ChevronLeft, ChevronRight, FileSpreadsheet, Pencil, X } from "lucide";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { failureOf } from "./api";
import { nameOf, type Part, partsOf, previewOf, textOf } from "./attachments";
import { CopyButton, Icon, IconButton } from "./buttons";
import { FilePreview } from "./FilePreview";
import { explain } from "./failures";
import { Surroundings } from "./surroundings";
import { t } from "./text";
import type { Thread, Turn } from "./thread";

// Safari ends a composition before the Enter that ended it arrives, and marks that key only by this code.
export const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export function FileChip({ part }: { part: Part }) {
  const preview = previewOf(part);
  return (
    <>
      {preview ? <img src={preview} alt="" /> : <Icon of={FileSpreadsheet} />}
      <span>{nameOf(part)}</span>
    </>
  );
}

/** Steps between the wordings of a question, or between its answers. */
export function Versions({ of, thread, label }: { of: string; thread: Thread; label: string }) {
  const { notify } = useContext(Surroundings);
  const { all, current } = thread.versions[of] ?? {};
  if (!all) return null;
  const at = all.indexOf(current);
  const step = (to: number) => ({
    disabled: thread.running || !all[to],
    onClick: () => thread.showVersion(all[to]).catch((error) => notify(explain(failureOf(error)))),
  });
  return (
    <fieldset class="versions" aria-label={label}>
      <IconButton icon={ChevronLeft} label={t.previousVersion} {...step(at - 1)} />
      {at + 1}/{all.length}
      <IconButton icon={ChevronRight} label={t.nextVersion} {...step(at + 1)} />
    </fieldset>
  );
}

type EditorProps = { text: string; busy: boolean; onSend(text: string): void; onCancel(): void };

function Editor({ text, busy, onSend, onCancel }: EditorProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [words, setWords] = useState(text);
  useLayoutEffect(() => field.current?.focus(), []);
  const send = (event: Event) => {
    event.preventDefault();
    if (words.trim() && !busy) onSend(words.trim());
  };
  return (
    <form class="panel editor" onSubmit={send}>
      <textarea
        ref={field}
        dir="auto"
        rows={Math.min(words.split("\n").length + 1, 12)}
        aria-label={t.edit}
        value={words}
        onInput={({ currentTarget }) => setWords(currentTarget.value)}
        onKeyDown={(event) => {
          if (composing(event)) return;
          if (event.key === "Enter" && !event.shiftKey) send(event);
          if (event.key === "Escape") onCancel();
        }}
      />
      <div class="row">
        <button type="button" onClick={onCancel}>
          {t.cancel}
        </button>
        <button type="submit" class="primary" disabled={busy || !words.trim()}>
          {t.askAgain}
        </button>
      </div>
    </form>
  );
}

export function Question({ turn, thread, busy }: { turn: Turn; thread: Thread; busy: boolean }) {
  const [editing, setEditing] = useState(false);
  const text = textOf(turn.question);
  const [removed, setRemoved] = useState<number[]>([]);
  const attached = partsOf(turn.question).filter((part) => part.type !== "text");
  const files = attached.filter((_, place) => !removed.includes(place));
  const close = () => {
    setEditing(false);
    setRemoved([]);
  };
  const send = (words: string) => {
    const content: UserMessage["content"] = files.length ? [{ type: "text", text: words }, ...files] : words;
    close();
    thread.edit(turn, content);
  };
  return (
    <div class="question reveals">
      {files.length > 0 && (
        <ul class="files">
          {files.map((part) => (
            <li key={attached.indexOf(part)}>
              <FileChip part={part} />
              {editing && (
                <IconButton
                  icon={X}
                  label={t.remove(nameOf(part))}
                  onClick={() => setRemoved([...removed, attached.indexOf(part)])}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      {turn.failure?.code === "FILE_UNREADABLE" &&
        !busy &&
        files.map((file, place) => (
          <FilePreview
            key={place}
            part={file}
            onlyQuestions
            onSettle={(settled) =>
              thread.edit(
                turn,
                partsOf(turn.question).map((part) => (part === file ? settled : part)),
              )
            }
          />
        ))}
      {editing && <Editor text={text} busy={busy} onSend={send} onCancel={close} />}
      {text && !editing && (
        <div class="row">
          <CopyButton text={text} />
          {!thread.isCopy && (
            <IconButton class="revealed" icon={Pencil} label={t.edit} onClick={() => setEditing(true)} />
          )}
          <p dir="auto">{text}</p>
        </div>
      )}
      <Versions of={turn.question.id} thread={thread} label={t.questionVersions} />
    </div>
  );
}
