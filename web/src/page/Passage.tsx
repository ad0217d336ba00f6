/** An opened citation. The passage is fetched each time, so the server decides each time who may read it. */

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Footnote } from "../live/answer";
import { failureOf } from "./api";
import { Opener } from "./Citations";
import { explain } from "./failures";
import { language } from "./text";
import type { Thread } from "./thread";

/** Every second piece is quoted. */
type Found = { page: number; heading: string; pieces: string[] };

const t = {
  en: {
    close: "Close",
    opening: "Opening…",
    gone: "This passage has been changed or removed, or you may not read it.",
  },
  ko: { close: "닫기", opening: "여는 중…", gone: "이 구절은 바뀌었거나 삭제되었거나, 볼 권한이 없습니다." },
}[language];

/** A link's copy has the quoted words alone, as a saved file does. */
export function OpensPassages({ thread, children }: { thread: Thread; children: ComponentChildren }) {
  const [footnote, open] = useState<Footnote>();
  return (
    <Opener.Provider value={thread.isCopy ? null : open}>
      {children}
      {footnote && <Passage footnote={footnote} thread={thread} onClose={() => open(undefined)} />}
    </Opener.Provider>
  );
}

function Passage({ footnote, thread, onClose }: { footnote: Footnote; thread: Thread; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [found, setFound] = useState<Found>();
  const [problem, setProblem] = useState("");
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    const { key, file, place, quotes } = footnote;
    thread.server
      .request("POST", "passages/open", { key, file, place, quotes, thread: thread.id })
      .then((response) => response.json())
      .then(setFound, (error) => setProblem(error.status === 404 ? t.gone : explain(failureOf(error))));
  }, [footnote, thread]);
  useEffect(() => dialog.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" }), [found]);
  return (
    <dialog ref={dialog} aria-label={footnote.place} onClose={onClose} closedby="any">
      <form class="sheet passage" method="dialog">
        <h2>{footnote.place}</h2>
        {found?.heading && found.page > 0 && <p>{found.heading}</p>}
        {problem && <p role="alert">{problem}</p>}
        {!problem && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          <blockquote tabIndex={0}>
            {found?.pieces.map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece)) ?? t.opening}
          </blockquote>
        )}
        <div class="row">
          <button type="submit" autofocus>
            {t.close}
          </button>
        </div>
      </form>
    </dialog>
  );
}
