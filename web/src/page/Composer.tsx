/** Where a question is typed, and files are added to it. */

import { ArrowUp, Paperclip, Square, X } from "lucide";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ACCEPT, type Attachment, attach, nameOf } from "./attachments";
import { Icon, IconButton } from "./buttons";
import { FilePreview } from "./FilePreview";
import { composing, FileChip } from "./Question";
import { recall, recallList, remember, rememberList } from "./storage";
import { Surroundings } from "./surroundings";
import { t } from "./text";
import type { Thread } from "./thread";

const touchScreen = matchMedia("(pointer: coarse)");

const DOUBLE_CLICK_MS = 500;

/** What is being written for this thread. Every thread that has not begun shares one draft. */
function useDraft(thread: Thread) {
  const key = thread.server.unsent(`draft/${thread.turns.length ? thread.id : "new"}/`);
  const [text, setText] = useState(() => recall<string>(key) ?? "");
  const [files, setFiles] = useState<Attachment[]>([]);
  useEffect(() => {
    recallList<Attachment>(key).then((kept) => setFiles((added) => (added.length ? added : kept)));
  }, []);
  // A starter can begin the thread while a draft is waiting, which then belongs to this thread alone.
  const storedAt = useRef(key);
  useEffect(() => {
    if (storedAt.current === key) return;
    remember(storedAt.current, undefined);
    rememberList(storedAt.current, []);
    remember(key, text || undefined);
    rememberList(key, files);
    storedAt.current = key;
  }, [key]);
  return {
    text,
    files,
    setText(words: string) {
      setText(words);
      remember(key, words || undefined);
    },
    setFiles(all: Attachment[]) {
      setFiles(all);
      rememberList(key, all);
    },
  };
}

export function Composer({ thread }: { thread: Thread }) {
  const {
    place: { element },
    notify,
  } = useContext(Surroundings);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const { text, setText, files, setFiles } = useDraft(thread);
  /** Stop takes the place of Send, and the second click of a double click must not reach it. */
  const sendClicked = useRef(-DOUBLE_CLICK_MS);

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
    if (parts.length === 0 || thread.running) return;
    thread.ask(files.length ? parts : words);
    setText("");
    setFiles([]);
  }

  useLayoutEffect(() => {
    const { style } = field.current as HTMLElement;
    style.height = "auto";
    style.height = `${field.current?.scrollHeight}px`;
  }, [text]);

  useEffect(() => {
    // In someone else's page, it takes the focus only from itself.
    if (!touchScreen.matches && (element?.matches(":focus-within") ?? true)) field.current?.focus();
  }, [thread]);

  useEffect(() => {
    const drag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") add([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "drop"])
      (element ?? window).addEventListener(type, drag as EventListener, listening);
    return () => listening.abort();
  }, [files, thread.turns.length]);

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
      <div class="file-previews">
        {files.map((file, place) => (
          <FilePreview
            key={place}
            part={file.part}
            onSettle={(part) => setFiles(files.with(place, { ...file, part }))}
          />
        ))}
      </div>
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
            onClick={({ timeStamp, detail }) => {
              if (detail < 2 && timeStamp - sendClicked.current > DOUBLE_CLICK_MS) thread.stop();
              if (!touchScreen.matches) field.current?.focus(); // the button is about to go
            }}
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
            onClick={({ timeStamp }) => (sendClicked.current = timeStamp)}
            disabled={!text.trim() && !files.length}
          >
            <Icon of={ArrowUp} />
          </button>
        )}
      </div>
    </form>
  );
}
