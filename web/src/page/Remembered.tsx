/** The list of a person's notes, to add to, change or delete. */

import { Trash2 } from "lucide";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { failureOf } from "./api";
import { IconButton } from "./buttons";
import { explain } from "./failures";
import { Sheet } from "./Sharing";
import { Surroundings } from "./surroundings";
import { language } from "./text";

const en = {
  about: "The assistant reads these in each of your chats. Say “remember that…” to get one, or write it here.",
  note: "Note",
  add: "Add a note",
  remove: (text: string) => `Delete “${text}”`,
  saved: "Saved.",
  tooLong: (most: number) => `Not saved: a note may have ${most} characters. Shorten it, or make two.`,
};
const ko: typeof en = {
  about: "어시스턴트가 모든 대화에서 이 메모를 읽습니다. “기억해 줘”라고 말하거나 여기에 직접 쓰세요.",
  note: "메모",
  add: "메모 추가",
  remove: (text) => `“${text}” 삭제`,
  saved: "저장했습니다.",
  tooLong: (most) => `저장하지 않았습니다. 메모는 ${most}자까지 쓸 수 있습니다.`,
};
const t = { en, ko }[language];
const MAX_CHARACTERS = 300;

type Note = { id: string; text: string };

/** It is saved when the person leaves it or presses Enter. `onSave` resolves to whether it is to be emptied. */
function Field({ text, label, onSave }: { text: string; label: string; onSave(text: string): Promise<unknown> }) {
  async function leave(field: HTMLTextAreaElement) {
    const { value } = field;
    if (value.trim() && value !== text && (await onSave(value)) && !text && field.value === value) field.value = "";
  }
  return (
    <textarea
      aria-label={label}
      placeholder={label}
      defaultValue={text}
      onBlur={({ currentTarget }) => leave(currentTarget)}
      onKeyDown={(event) => {
        const isEnter = event.key === "Enter" && !event.isComposing;
        if (isEnter) event.preventDefault();
        if (isEnter || event.key === "Escape") leave(event.currentTarget);
      }}
    />
  );
}

export function NotesDialog(props: { title: string; onClose(): void }) {
  const { get, request } = useContext(Surroundings).server;
  const [notes, setNotes] = useState<Note[]>([]);
  const [status, setStatus] = useState("");
  const failures = useRef(0);
  function fail(reason: string) {
    failures.current += 1;
    setStatus(reason);
  }
  /** Its success does not hide what has failed since it began. */
  async function run(change?: Promise<unknown>) {
    const before = failures.current;
    try {
      await change;
      setNotes(await get<Note[]>("notes"));
      if (failures.current === before) setStatus(change ? t.saved : "");
      return true;
    } catch (error) {
      fail(failureOf(error).message || explain(failureOf(error)));
    }
  }
  const save = async (method: string, path: string, text: string) =>
    [...text.trim()].length > MAX_CHARACTERS ? fail(t.tooLong(MAX_CHARACTERS)) : run(request(method, path, { text }));
  useEffect(() => void run(), []);
  return (
    <Sheet {...props}>
      <p>{t.about}</p>
      <ul class="links notes">
        {notes.map(({ id, text }) => (
          <li key={id}>
            <Field text={text} label={t.note} onSave={(text) => save("PUT", `notes/${id}`, text)} />
            <IconButton icon={Trash2} label={t.remove(text)} onClick={() => run(request("DELETE", `notes/${id}`))} />
          </li>
        ))}
        <li>
          <Field text="" label={t.add} onSave={(text) => save("POST", "notes", text)} />
        </li>
      </ul>
      <p role="status">{status}</p>
    </Sheet>
  );
}
