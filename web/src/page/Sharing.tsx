/** Making a link, the list of one's links, and the bar under a link that someone has opened. */

import { Check, Copy as CopyIcon, Trash2 } from "lucide";
import type { ComponentChildren } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { drivesQueries } from "./AnswerProse";
import { type Failure, failureOf } from "./api";
import { partsOf } from "./attachments";
import { Icon, IconButton, useCopying } from "./buttons";
import { explain } from "./failures";
import { addressOf, type Copy, type Link, linkPath } from "./link";
import { Surroundings } from "./surroundings";
import { language } from "./text";
import { idOfAnswer, type Thread, type Turn } from "./thread";
import "./sharing.css";

const en = {
  fixed: "The link shows a copy as it is now, with its controls where you left them. Later changes do not reach it.",
  withResults:
    "It runs no queries. It holds their results for some other settings of the controls, which readers can see.",
  withQuestion: "Its question is shown too.",
  files: "Give the attached files to readers who continue",
  make: "Make a link",
  wait: "An answer is still being written. You can make the link when it has ended.",
  address: "Address of the link",
  copy: "Copy link",
  copied: "Copied",
  close: "Close",
  anyone: "Anyone who can use this page can open it.",
  local:
    "This server runs on your own machine, so nobody else can open the link. To pass it on, save it as a web page.",
  only: (groups: string[][]) =>
    `Only people in ${groups.map((any) => any.join(" or ")).join(", and also in ")} can open it, because the assistant had read their data.`,
  sameRows: "It opens only for people who have the same rows of the data as you.",
  closed: "Closed, because a source that it drew on has gone.",
  cannot: "This chat drew on a source that has gone, so it cannot be shared.",
  none: "You have made no links.",
  thread: "Chat",
  answer: "Answer",
  withFiles: "with files",
  copyOf: (title: string) => `Copy the link to “${title}”`,
  revoke: (title: string) => `Revoke the link to “${title}”`,
  revoked: "The link no longer opens.",
  copyFrom: (when: string) => `A read-only copy from ${when}. What you move here changes nothing for anyone else.`,
  continue: "Continue in my own chat",
};
const ko: typeof en = {
  fixed: "링크는 지금 이대로의 사본을 보여 줍니다. 조절한 값도 그대로 담기며, 이후의 변경은 반영되지 않습니다.",
  withResults: "링크에서는 쿼리가 실행되지 않습니다. 다른 몇 가지 설정의 결과도 담겨 있어 읽는 사람이 볼 수 있습니다.",
  withQuestion: "질문도 함께 보입니다.",
  files: "이어서 대화하는 사람에게 첨부 파일도 전달",
  make: "링크 만들기",
  wait: "아직 답변을 쓰고 있습니다. 답변이 끝나면 링크를 만들 수 있습니다.",
  address: "링크 주소",
  copy: "링크 복사",
  copied: "복사됨",
  close: "닫기",
  anyone: "이 페이지를 쓸 수 있는 사람은 누구나 열 수 있습니다.",
  local: "이 서버는 내 컴퓨터에서 실행 중이라 다른 사람은 링크를 열 수 없습니다. 전달하려면 웹 페이지로 저장하세요.",
  only: (groups) =>
    `어시스턴트가 그룹 전용 자료를 읽었으므로 다음 그룹에 속한 사람만 열 수 있습니다: ${groups.map((any) => any.join(" 또는 ")).join(", 그리고 ")}`,
  sameRows: "나와 같은 데이터 행을 볼 수 있는 사람만 열 수 있습니다.",
  closed: "사용한 자료가 없어져 닫혔습니다.",
  cannot: "이 대화에서 사용한 자료가 없어져 공유할 수 없습니다.",
  none: "만든 링크가 없습니다.",
  thread: "대화",
  answer: "답변",
  withFiles: "파일 포함",
  copyOf: (title) => `“${title}” 링크 복사`,
  revoke: (title) => `“${title}” 링크 해제`,
  revoked: "링크를 해제했습니다.",
  copyFrom: (when) => `${when}에 만든 읽기 전용 사본입니다. 여기서 값을 바꿔도 다른 사람에게는 영향이 없습니다.`,
  continue: "내 대화로 이어 가기",
};
const t = { en, ko }[language];

const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
const when = (time: string) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
function audience({ groups, ownRows }: Link) {
  if (!groups) return t.closed;
  return [groups.length > 0 && t.only(groups), ownRows && t.sameRows].filter(Boolean).join(" ") || t.anyone;
}

type SheetProps = { title: string; onClose(): void; action?: ComponentChildren; children: ComponentChildren };

export function Sheet({ title, onClose, action, children }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} closedby="any">
      <form class="sheet sharing" method="dialog">
        <h2>{title}</h2>
        {children}
        <div class="row">
          <button type="submit">{t.close}</button>
          {action}
        </div>
      </form>
    </dialog>
  );
}

/** With no `turn`, the link is to the whole thread. */
export function ShareDialog(props: { title: string; thread: Thread; turn?: Turn; onClose(): void }) {
  const { thread, turn } = props;
  const { config } = useContext(Surroundings);
  const [link, setLink] = useState<Link>();
  const [files, setFiles] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const [copied, copy] = useCopying();
  const making = useRef(false);
  const parts = (turn ? [turn] : thread.turns).flatMap(({ question }) => partsOf(question));

  const mustWait = !link && !turn && Boolean(thread.running);

  async function make() {
    if (making.current || mustWait) return;
    making.current = true;
    try {
      await thread.saveControls();
      const made = await thread.server.request("POST", "links", {
        thread: thread.id,
        answer: turn && idOfAnswer(turn),
        files,
      });
      setLink(await made.json());
      setFailure(undefined);
    } catch (error) {
      setFailure(failureOf(error));
    }
    making.current = false;
  }

  // It stays one button, so that the focus stays on it: Enter makes the link, and Enter again copies it.
  const action = (
    <button
      type="button"
      class="primary"
      autofocus
      aria-disabled={mustWait}
      onClick={() => (link ? copy(addressOf(link)) : make())}
    >
      {link && <Icon of={copied ? Check : CopyIcon} />}
      {!link ? t.make : copied ? t.copied : t.copy}
    </button>
  );
  return (
    <Sheet {...props} action={action}>
      <p>
        {t.fixed} {turn && t.withQuestion}
      </p>
      {(turn ? [turn] : thread.turns).some(({ answer }) => drivesQueries(answer)) && <p>{t.withResults}</p>}
      {isLocal && !config.user && <p>{t.local}</p>}
      {!link && parts.some(({ type }) => type !== "text") && (
        <label class="check">
          <input type="checkbox" checked={files} onChange={() => setFiles(!files)} />
          {t.files}
        </label>
      )}
      {link && (
        <input readOnly aria-label={t.address} value={addressOf(link)} onFocus={(e) => e.currentTarget.select()} />
      )}
      <p role="status">{link ? audience(link) : mustWait && t.wait}</p>
      {failure && (
        <p role="alert">
          {failure.code === "LINK_CLOSED" ? t.cannot : explain(failure)}{" "}
          {failure.code === "TOO_LARGE" && failure.message}
        </p>
      )}
    </Sheet>
  );
}

function Listed({ link, onRevoke }: { link: Link; onRevoke(): void }) {
  const [copied, copy] = useCopying();
  return (
    <li>
      <div>
        <a href={addressOf(link)}>{link.title || t.thread}</a>
        <p>
          {[link.whole ? t.thread : t.answer, link.files && t.withFiles, when(link.made)].filter(Boolean).join(" · ")}
        </p>
        {(link.groups?.length !== 0 || link.ownRows) && <p>{audience(link)}</p>}
      </div>
      <IconButton
        icon={copied ? Check : CopyIcon}
        label={copied ? t.copied : t.copyOf(link.title)}
        onClick={() => copy(addressOf(link))}
      />
      <IconButton icon={Trash2} label={t.revoke(link.title)} onClick={onRevoke} />
    </li>
  );
}

export function LinksDialog(props: { title: string; onClose(): void }) {
  const { server } = useContext(Surroundings);
  const [links, setLinks] = useState<Link[]>();
  const [problem, setProblem] = useState("");
  const [hasRevoked, setRevoked] = useState(false);
  const status = useRef<HTMLParagraphElement>(null);
  const fail = (error: unknown) => setProblem(explain(failureOf(error)));
  useEffect(() => void server.get<Link[]>("links").then(setLinks, fail), []);

  async function revoke({ id }: Link) {
    try {
      await server.request("DELETE", linkPath(id));
    } catch (error) {
      if (failureOf(error).code !== "LINK_GONE") return fail(error);
    }
    // The pressed button is about to go.
    status.current?.closest("form")?.querySelector<HTMLElement>("[type=submit]")?.focus();
    setLinks((listed) => listed?.filter((link) => link.id !== id));
    setRevoked(true);
    setProblem("");
  }

  return (
    <Sheet {...props}>
      {links?.length === 0 && !hasRevoked && <p>{t.none}</p>}
      <ul class="links">
        {links?.map((link) => (
          <Listed key={link.id} link={link} onRevoke={() => revoke(link)} />
        ))}
      </ul>
      <p ref={status} role="status">
        {hasRevoked && !problem && t.revoked}
      </p>
      {problem && <p role="alert">{problem}</p>}
    </Sheet>
  );
}

/** It stands where the composer would. */
export function ContinueBar({ copy, onContinued }: { copy: Copy; onContinued(threadId: string): void }) {
  const { notify } = useContext(Surroundings);
  const [busy, setBusy] = useState(false);
  function press() {
    setBusy(true);
    copy.continued().then(onContinued, (error) => {
      notify(explain(failureOf(error)));
      setBusy(false);
    });
  }
  return (
    <div class="panel continue">
      <p class="note">{t.copyFrom(when(copy.made))}</p>
      <button type="button" class="primary" disabled={busy} onClick={press}>
        {t.continue}
      </button>
    </div>
  );
}
