/** Earlier threads, newest first. */

import { Trash2 } from "lucide";
import { useState } from "preact/hooks";
import type { ThreadSummary } from "./api";
import { IconButton } from "./buttons";
import { Dialog } from "./dialogs";
import { t } from "./text";

const SEARCH_FROM = 8;
const MAX_SHOWN = 200;
const DAY_MS = 86_400_000;

function ageOf({ updated }: ThreadSummary) {
  const daysBack = Math.ceil((new Date().setHours(0, 0, 0, 0) - new Date(updated).getTime()) / DAY_MS);
  return t.ages[daysBack <= 0 ? 0 : daysBack === 1 ? 1 : daysBack <= 7 ? 2 : 3];
}

type Props = { threads: ThreadSummary[]; current: string; onOpen(): void; onDelete(id: string): void };

export function ThreadList({ threads, current, onOpen, onDelete }: Props) {
  const [query, setQuery] = useState("");
  const [doomed, setDoomed] = useState<ThreadSummary>();
  const found = threads
    .filter(({ title }) => title.toLowerCase().includes(query.trim().toLowerCase()))
    .slice(0, MAX_SHOWN);
  return (
    <nav aria-label={t.chats}>
      {(threads.length >= SEARCH_FROM || query) && (
        <input
          type="search"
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
                    onClick={onOpen}
                  >
                    {thread.title || t.newChat}
                  </a>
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
