/** Where a question is typed, and files are added to it. */

import { ArrowUp, Paperclip, Square, X } from "lucide";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ACCEPT, type Attachment, attach, nameOf } from "./attachments";
import { Icon, IconButton } from "./buttons";
import { Surroundings } from "./surroundings";
import { FileChip } from "./TurnView";
import { t } from "./text";
import type { Thread } from "./thread";

const touchScreen = matchMedia("(pointer: coarse)");

// Safari ends a composition before the Enter that ended it arrives, and marks that key only by this code.
const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export function Composer({ thread }: { thread: Thread }) {
  const { notify } = useContext(Surroundings);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [files, setFiles] = useState<Attachment[]>([]);

  async function add(picked: File[]) {
    let all = files;
    for (const file of picked)
      try {
        all = [...all, await attach(file, all)];
      } catch (error) {
        notify((error as Error).message);
      }
    setFiles(all);
  }

  function send(event: Event) {
    event.preventDefault();
    const words = (field.current as HTMLTextAreaElement).value.trim();
    const parts = [...(words ? [{ type: "text" as const, text: words }] : []), ...files.map(({ part }) => part)];
    if (parts.length === 0 || !thread.ask(files.length ? parts : words)) return;
    setText("");
    setFiles([]);
  }

  useLayoutEffect(() => {
    const { style } = field.current as HTMLElement;
    style.height = "auto";
    style.height = `${field.current?.scrollHeight}px`;
  }, [text]);

  useEffect(() => {
    if (!touchScreen.matches) field.current?.focus();
  }, [thread]);

  useEffect(() => {
    const drag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") add([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    addEventListener("dragover", drag, listening);
    addEventListener("drop", drag, listening);
    return () => listening.abort();
  }, [files]);

  return (
    <form class="composer" onSubmit={send}>
      {files.length > 0 && (
        <ul class="files">
          {files.map((file, place) => (
            <li key={place}>
              <FileChip part={file.part} />
              <IconButton
                icon={X}
                label={t.remove(nameOf(file.part))}
                onClick={() => setFiles(files.toSpliced(place, 1))}
              />
            </li>
          ))}
        </ul>
      )}
      <div class="row">
        <IconButton icon={Paperclip} label={t.attach} onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          accept={ACCEPT}
          multiple
          hidden
          onChange={({ currentTarget }) => {
            add([...(currentTarget.files ?? [])]);
            currentTarget.value = "";
          }}
        />
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          aria-label={t.message}
          placeholder={t.placeholder}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={(event) => {
            if (composing(event)) return;
            if (event.key === "Enter" && !event.shiftKey) send(event);
            if (event.key === "Escape") thread.stop();
          }}
          onPaste={({ clipboardData }) => {
            // Cells copied from a spreadsheet come as text and as a picture of it. The text is what is meant.
            if (clipboardData && !clipboardData.getData("text/plain")) add([...clipboardData.files]);
          }}
        />
        {thread.running ? (
          <button
            key="stop"
            type="button"
            class="primary stop"
            aria-label={t.stop}
            title={t.stop}
            onClick={() => thread.stop()}
          >
            <Icon of={Square} />
          </button>
        ) : (
          <button
            key="send"
            type="submit"
            class="primary"
            aria-label={t.send}
            title={t.send}
            disabled={!text.trim() && !files.length}
          >
            <Icon of={ArrowUp} />
          </button>
        )}
      </div>
    </form>
  );
}
