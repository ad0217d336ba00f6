/** What a card says of itself: how it was edited, why it lags behind its controls, and the sentences that follow it. */
import type { Figure, Graph } from "../live/answer";
import type { Follower } from "../live/follower";
import { session, t } from "./session";
import { unbroken } from "./unbroken";

export function Edited() {
  const note = session.payload?.edited?.note;
  return note ? <p class="edited-note">{note}</p> : null;
}

export function Definitions() {
  const used = Object.entries(session.payload?.definitions ?? {});
  if (used.length === 0) return null;
  return (
    <details class="status definitions">
      <summary>
        {t({ en: "Definitions", ko: "정의" })}: {used.map(([name]) => name).join(", ")}
      </summary>
      {used.map(([name, sql]) => (
        <p key={name}>
          {name} = <code>{String(sql)}</code>
        </p>
      ))}
    </details>
  );
}

export function Failure() {
  const { failure, offers } = session.patch ?? {};
  if (!failure) return null;
  return (
    <p class="status failed" role="alert">
      {t({ en: "The numbers are still those of the earlier values.", ko: "수치는 아직 이전 값 기준입니다." })} {failure}
      {!offers && (
        <button type="button" class="button" onClick={() => session.onState(session.state)}>
          {t({ en: "Try again", ko: "다시 시도" })}
        </button>
      )}
    </p>
  );
}

export function Offline() {
  const offers = Object.values(session.patch?.offers ?? {});
  if (offers.length === 0) return null;
  const count = offers.reduce((sum, { values }) => sum + values.length - 1, 0);
  const words = count
    ? {
        en: `This copy cannot reach the data. It holds the results of ${count} other setting${count > 1 ? "s" : ""}, one control at a time.`,
        ko: `이 사본은 데이터에 연결되지 않습니다. ${count}가지 설정의 결과를 한 번에 하나씩 볼 수 있습니다.`,
      }
    : {
        en: "This copy cannot reach the data, so the controls that a query reads cannot be changed.",
        ko: "이 사본은 데이터에 연결되지 않아 쿼리가 읽는 값을 바꿀 수 없습니다.",
      };
  return <p class="status offline">{t(words)}</p>;
}

/** In a client whose prose cannot change, the sentences that depend on a control stand here once it has moved. */
export function Sentences({ graph, follower }: { graph: Graph; follower: Follower }) {
  const figure = (piece: Figure, at: number) => {
    const { text, isWaiting } = follower.figure(piece);
    return (
      <b key={at} aria-busy={isWaiting}>
        {unbroken(text)}
      </b>
    );
  };
  const { sentences = [] } = graph;
  return (
    <>
      {follower.moved.length > 0 && sentences.length > 0 && (
        <p class="sentences">
          {sentences.map((pieces) => [
            pieces.map((piece, at) => (typeof piece === "string" ? piece : figure(piece, at))),
            " ",
          ])}
        </p>
      )}
      {follower.note && <p class="status">{follower.note}</p>}
    </>
  );
}

/** Where its numbers came from, and how old they are. */
export function credit({ origin, as_of }: { origin?: string | null; as_of?: string | null }): string {
  const asOf = as_of && new Date(as_of).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const age = asOf ? t({ en: `, as of ${asOf}`, ko: `, ${asOf} 기준` }) : "";
  return origin ? `${t({ en: "Source", ko: "출처" })}: ${origin}${age}` : "";
}
