/** On one's own machine with no model: the three ways to get one. The question that was waiting is then asked again. */

import { useEffect, useState } from "preact/hooks";
import { type Config, failureOf } from "./api";
import { explain } from "./failures";
import { language } from "./text";
import type { Thread, Turn } from "./thread";
import "./model-offer.css";

const en = {
  title: "Add a model",
  without: "No model yet: built-in rules answer everyday sums and lay out your data.",
  failed: "Choose it again, or choose another.",
  later: "Not now",
  keyed: "Enter a key or an address",
  keyedNote: "OpenAI, Anthropic, Gemini or any compatible server.",
  key: "API key",
  model: "Model",
  modelHint: "chat-latest, anthropic/…, gemini/…",
  address: "Server address (optional)",
  kept: "With no model and no address, the key goes to OpenAI. It is kept in a file that only you can read.",
  connect: "Connect",
  trying: "Trying…",
  back: "Back",
  ollama: "Use Ollama",
  noOllama: "No Ollama with a model is running here.",
  local: (size: number): string => (size ? `Download a small model (${size} GB)` : "Use the downloaded model"),
  localNote: "Private and free, but slow, and it makes mistakes. Needs 3 GB of memory.",
  problems: {
    MODEL_AUTH: "The provider refused the API key.",
    MODEL_NOT_FOUND: "There is no such model there. Check the model's name and the server address.",
    MODEL_UNREACHABLE: "The provider cannot be reached. Check the server address and the network.",
    MODEL_QUOTA: "This key's quota is used up. Check the account's billing.",
    MODEL_BAD_REQUEST: "The provider rejected a trial question. Check the model's name.",
    BAD_REQUEST: "Enter a key with no spaces, or an http or https address together with its model's name.",
  } as Record<string, string>,
};
const ko: typeof en = {
  title: "모델 추가",
  without: "아직 모델이 없습니다. 내장 규칙이 일상적인 계산과 데이터 정리를 맡습니다.",
  failed: "다시 선택하거나 다른 모델을 고르세요.",
  later: "나중에",
  keyed: "키 또는 주소 입력",
  keyedNote: "OpenAI, Anthropic, Gemini 또는 호환 서버.",
  key: "API 키",
  model: "모델",
  modelHint: en.modelHint,
  address: "서버 주소 (선택)",
  kept: "모델과 주소를 비워 두면 키는 OpenAI로 전송됩니다. 키는 본인만 읽을 수 있는 파일에 보관됩니다.",
  connect: "연결",
  trying: "확인 중…",
  back: "뒤로",
  ollama: "Ollama 사용",
  noOllama: "모델이 있는 Ollama가 실행 중이지 않습니다.",
  local: (size) => (size ? `작은 모델 내려받기 (${size} GB)` : "내려받은 모델 사용"),
  localNote: "무료이고 외부로 나가지 않지만, 느리고 틀릴 수 있습니다. 메모리 3 GB가 필요합니다.",
  problems: {
    MODEL_AUTH: "제공자가 이 키를 거절했습니다.",
    MODEL_NOT_FOUND: "그런 모델이 없습니다. 모델 이름과 서버 주소를 확인해 주세요.",
    MODEL_UNREACHABLE: "제공자에 연결할 수 없습니다. 서버 주소와 네트워크를 확인해 주세요.",
    MODEL_QUOTA: "이 키의 사용 한도가 소진되었습니다. 결제 정보를 확인해 주세요.",
    MODEL_BAD_REQUEST: "제공자가 시험 질문을 거절했습니다. 모델 이름을 확인해 주세요.",
    BAD_REQUEST: "공백 없는 키를 입력하거나, http 또는 https 주소와 모델 이름을 함께 입력해 주세요.",
  },
};
const t = { en, ko }[language];

type Offers = { ollama: string[]; local: { model: string; downloadGB: number } };
type Props = { model: Config["model"]; thread: Thread; onChosen(): void };

/** The rules gave it words alone, which is what they do when they cannot answer. */
const isWaiting = (turn: Turn) => turn.answer.length > 0 && turn.answer.every(({ role }) => role === "assistant");

export function ModelOffer({ model, thread, onChosen }: Props) {
  const { get, request } = thread.server;
  const [view, setView] = useState<"closed" | "ways" | "keyed">("closed");
  const [offers, setOffers] = useState<Offers>();
  const [problem, setProblem] = useState("");
  const [trying, setTrying] = useState(false);
  const [resume, setResume] = useState<{ id: string; before: Config["model"] }>();
  const last = thread.turns.at(-1);
  // A model that was chosen here can be chosen again, once its key is refused or its server is gone.
  const hasFailed = Boolean(model.chosen && last?.failure?.code.startsWith("MODEL_"));
  const isOffered = model.offer || hasFailed;
  const waiting = last && !thread.running && (hasFailed || isWaiting(last)) ? last : undefined;

  useEffect(() => setView(waiting && !hasFailed ? "ways" : "closed"), [waiting?.question.id]);
  useEffect(() => {
    if (isOffered && view === "ways") get<Offers>("model").then(setOffers, () => {});
  }, [view, isOffered]);
  useEffect(() => {
    if (!resume || model === resume.before || model.state !== "ready") return;
    if (waiting?.question.id === resume.id) thread.retry(waiting);
    setResume(undefined);
  }, [model, resume]);

  async function choose(choice: object) {
    setTrying(true);
    setProblem("");
    try {
      await request("PUT", "model", choice);
      setResume(waiting && { id: waiting.question.id, before: model });
      onChosen();
    } catch (error) {
      const failure = failureOf(error);
      const said = failure.code === "MODEL_BAD_REQUEST" ? (/ \(.*\)$/s.exec(failure.message)?.[0] ?? "") : "";
      setProblem((t.problems[failure.code] ?? explain(failure)) + said);
    }
    setTrying(false);
  }

  if (!isOffered) return null;
  const other = { closed: [t.title, "ways"], ways: [t.later, "closed"], keyed: [t.back, "ways"] } as const;
  return (
    <section class="panel model-offer" aria-label={t.title}>
      <div class="row">
        <p class="note">{hasFailed || model.state === "failed" ? t.failed : t.without}</p>
        <button type="button" onClick={() => setView(other[view][1])}>
          {other[view][0]}
        </button>
      </div>
      {view === "ways" && offers && (
        <div class="ways">
          <Way title={t.keyed} note={t.keyedNote} onPick={() => setView("keyed")} />
          {offers.ollama.length === 0 && <Way title={t.ollama} note={t.noOllama} />}
          {offers.ollama.map((name) => (
            <Way
              key={name}
              title={t.ollama}
              note={name.slice("ollama/".length)}
              onPick={() => choose({ model: name })}
            />
          ))}
          <Way
            title={t.local(offers.local.downloadGB)}
            note={t.localNote}
            onPick={() => choose({ model: offers.local.model })}
          />
        </div>
      )}
      {view === "keyed" && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            choose(Object.fromEntries(new FormData(event.currentTarget)));
          }}
        >
          <label>
            {t.key}
            <input name="key" type="password" autocomplete="off" />
          </label>
          <label>
            {t.model}
            <input name="model" placeholder={t.modelHint} autocapitalize="off" />
          </label>
          <label>
            {t.address}
            <input name="url" type="url" placeholder="http://localhost:1234/v1" />
          </label>
          <div class="row">
            <p class="note">{t.kept}</p>
            <button type="submit" class="primary" disabled={trying}>
              {trying ? t.trying : t.connect}
            </button>
          </div>
        </form>
      )}
      {problem && <p role="alert">{problem}</p>}
    </section>
  );
}

function Way({ title, note, onPick }: { title: string; note: string; onPick?(): void }) {
  return (
    <button type="button" disabled={!onPick} onClick={onPick}>
      <b>{title}</b>
      <span class="note">{note}</span>
    </button>
  );
}
