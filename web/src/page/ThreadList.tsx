/** Earlier threads, newest first. */

import { Pencil, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import type { ThreadSummary } from "./api";
import { IconButton } from "./buttons";
import { Dialog } from "./dialogs";
import { t } from "./text";
import type { List } from "./useThreads";

const DAY_MS = 86_400_000;

function ageOf({ updated }: ThreadSummary) {
  const daysBack = Math.ceil((new Date().setHours(0, 0, 0, 0) - new Date(updated).getTime()) / DAY_MS);
  return t.ages[daysBack <= 0 ? 0 : daysBack === 1 ? 1 : daysBack <= 7 ? 2 : 3];
}

type Props = {
  list: List;
  current: string;
  onOpen(id: string): void;
  onDelete(id: string): void;
  onRename(id: string, title: string): void;
};

export function ThreadList({ list, current, onOpen, onDelete, onRename }: Props) {
  const { threads: found, search: query, setSearch: setQuery } = list;
  const [doomed, setDoomed] = useState<ThreadSummary>();
  const [renamed, setRenamed] = useState<ThreadSummary>();
  return (
    <nav aria-label={t.chats}>
      {(found.length > 0 || query) && (
        <input
          type="search"
          maxLength={200}
          aria-label={t.searchChats}
          placeholder={t.searchChats}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
      )}
      {found.length === 0 && <p class="note">{query ? t.noMatches : t.noChats}</p>}
      {[...new Set(found.map(ageOf))].map((age) => (
        <section key={age}>
          <h2>{age}</h2>
          <ul>
            {found
              .filter((thread) => ageOf(thread) === age)
              .map((thread) => (
                <li key={thread.id} class="reveals">
                  <a
                    href={`#${encodeURIComponent(thread.id)}`}
                    title={thread.title}
                    aria-current={thread.id === current ? "page" : undefined}
                    onClick={(event) => {
                      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
                      event.preventDefault();
                      onOpen(thread.id);
                    }}
                  >
                    {thread.title || t.newChat}
                  </a>
                  <IconButton
                    class="revealed"
                    icon={Pencil}
                    label={t.renameChat(thread.title)}
                    onClick={() => setRenamed(thread)}
                  />
                  <IconButton
                    class="revealed"
                    icon={Trash2}
                    label={t.deleteChat(thread.title)}
                    onClick={() => setDoomed(thread)}
                  />
                </li>
              ))}
          </ul>
        </section>
      ))}
      {list.more && (
        <button type="button" class="more" onClick={list.more}>
          {t.olderChats}
        </button>
      )}
      {renamed && (
        <Dialog
          title={t.renameQuestion}
          action={t.rename}
          onAccept={({ title }) => onRename(renamed.id, title.trim())}
          onClose={() => setRenamed(undefined)}
        >
          <input
            name="title"
            aria-label={t.title}
            defaultValue={renamed.title}
            maxLength={200}
            pattern=".*\S.*"
            required
          />
        </Dialog>
      )}
      {doomed && (
        <Dialog
          title={t.deleteQuestion}
          action={t.delete}
          danger
          onAccept={() => onDelete(doomed.id)}
          onClose={() => setDoomed(undefined)}
        >
          <p>{t.deleteWarning(doomed.title)}</p>
        </Dialog>
      )}
    </nav>
  );
}
