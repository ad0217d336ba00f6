/** What a widget may ask of its host. Where the host cannot, the person gets the text to copy. */
import type { Json } from "../bridge";
import type { Graph } from "../live/answer";
import type { Host, Reply } from "./host";
import { session, t } from "./session";

const MAX_PROMPT = 4000;
const QUEUED_MS = 400;

export const current: { host: Host } = { host: { name: "none" } };

/** A sandbox's functions may arrive after its first drawing. If `recompute` were not coming, results would be carried. */
export const recomputeOf = ({ carried }: Graph) =>
  current.host.name === "sandbox" && !carried
    ? async (request: Json) => (await current.host.recompute?.(request)) as Json | undefined
    : undefined;

export const canAskBehind = () =>
  session.following
    ? session.following.follower.canAsk
    : Boolean(current.host.behind || (session.widget && current.host.recompute));

/** The `rows` behind a dashboard's mark or on a table's page, or a `message` that says why there are none. */
export async function askBehind(wanted: Json): Promise<Json> {
  const { follower, widget = session.widget } = session.following ?? {};
  const behind = { ...wanted, widget };
  const asked = follower?.behind(behind) ?? current.host.behind?.(wanted) ?? current.host.recompute?.({ behind });
  const reply = (await Promise.resolve(asked).catch(() => undefined)) as Json | undefined;
  return {
    ...reply,
    message: reply?.message || t({ en: "The server did not answer.", ko: "서버가 응답하지 않습니다." }),
  };
}

let clickedAt = Number.NEGATIVE_INFINITY;
const noteClick = (event: Event) => {
  if (event.isTrusted) clickedAt = performance.now();
};
addEventListener("click", noteClick, true);

/** For a real click in a frame inside ours, of which we get no event. */
export function vouchForClick(): void {
  clickedAt = performance.now();
}

/** True once for each real click. Enter or Space on a button is one, and a script's `click()` is not. */
function spendClick(): boolean {
  const fresh = performance.now() - clickedAt < 1000;
  clickedAt = Number.NEGATIVE_INFINITY;
  return fresh;
}

async function replyTo(call: (() => unknown) | undefined): Promise<Reply> {
  try {
    return call ? { ok: true, ...((await call()) as Reply | undefined) } : { ok: false };
  } catch {
    return { ok: false };
  }
}

let isSending = false;

/** Starts the next turn, from a click handler. Resolves to whether it was sent, which may be after another answer. */
export async function sendPrompt(text: string): Promise<boolean> {
  if (!text.trim() || !spendClick() || isSending) return false;
  const { prompt } = current.host;
  const textContent = t({ en: "Waiting to be sent…", ko: "보내려고 기다리는 중…" });
  const note = Object.assign(document.createElement("p"), { className: "queued", role: "status", textContent });
  const timer = setTimeout(() => document.body.append(note), QUEUED_MS);
  isSending = true;
  const { ok, told } = await replyTo(prompt && text.length <= MAX_PROMPT ? () => prompt(text) : undefined);
  isSending = false;
  clearTimeout(timer);
  note.remove();
  if (!ok && !told) offerPrompt(text);
  return Boolean(ok);
}

export function offerPrompt(text: string): void {
  const isCopy = current.host.name === "page" && !current.host.prompt;
  const hint = isCopy
    ? {
        en: "This copy is read-only. To go on, send this in a chat of your own.",
        ko: "읽기 전용 사본입니다. 이어 가려면 내 대화에서 이 내용을 보내 주세요.",
      }
    : { en: "Paste this into the chat to continue.", ko: "이 내용을 채팅에 붙여 넣어 주세요." };
  offerCopy(t(hint), text);
}

/** Stores a note, from a click handler. Resolves to whether it was stored. */
export async function remember(text: string): Promise<boolean> {
  if (!spendClick()) return false;
  const store = current.host.remember;
  const { ok, told } = await replyTo(store && (() => store(text)));
  const hint = {
    en: "It was not stored. You can add it to your notes in Touchable's own page.",
    ko: "저장되지 않았습니다. Touchable 페이지의 내 메모에 추가할 수 있습니다.",
  };
  if (!ok && !told) offerCopy(t(hint), text);
  return Boolean(ok);
}

/** Opens an https address, from a click handler. */
export async function openLink(url: string): Promise<void> {
  if (!url.startsWith("https://") || !spendClick()) return;
  const { link } = current.host;
  if (!(await replyTo(link && (() => link(url)))).ok) {
    offerCopy(t({ en: "Open this address in a new tab.", ko: "이 주소를 새 탭에서 열어 주세요." }), url);
  }
}

/** Hands the host a file that is named after the widget's title. */
export function download(title: string, extension: string, blob: Blob): void {
  const stem =
    title
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "widget";
  const reader = new FileReader();
  reader.onload = () => {
    const base64 = String(reader.result).split(",")[1];
    current.host.download?.({ name: `${stem}.${extension}`, mime: blob.type, base64 });
  };
  reader.readAsDataURL(blob);
}

/** Shows text, selected, with a button that copies it. A sandbox has no clipboard API, but `execCommand` works. */
export function offerCopy(hint: string, text: string): void {
  const make = <K extends keyof HTMLElementTagNameMap>(tag: K, fields: object) =>
    Object.assign(document.createElement(tag), fields);
  const dialog = make("dialog", { ariaLabel: hint, onclose: () => dialog.remove() });
  const field = make("textarea", { value: text, readOnly: true, ariaLabel: hint, rows: 3 });
  const close = make("button", { className: "button", textContent: t({ en: "Close", ko: "닫기" }) });
  const copy = make("button", { className: "button primary", textContent: t({ en: "Copy", ko: "복사" }) });
  close.onclick = () => dialog.close();
  copy.onclick = () => {
    field.select();
    if (document.execCommand("copy")) copy.textContent = t({ en: "Copied", ko: "복사됨" });
  };
  dialog.append(make("p", { textContent: hint }), field, close, copy);
  document.body.append(dialog);
  dialog.showModal();
  field.select();
}
