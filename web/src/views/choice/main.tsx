import { useState } from "preact/hooks";
import type { ChoiceView, QuestionView } from "../../generated/views";
import { sendPrompt } from "../../runtime/actions";
import { Card, Icon } from "../../runtime/card";
import { asTyped } from "../../runtime/format";
import { type Drafted, mount } from "../../runtime/mount";
import { t, useSaved } from "../../runtime/session";
import { parse } from "../../runtime/typing";
import { Cards } from "./Cards";
import { isRight, markOf, Verdict } from "./quiz";
import "./choice.css";

/** The picked options, or the one thing typed. */
type Answer = string[];

const MAX_TYPED = 500;
const TICK = "m3.5 8.5 3 3 6-7";

function fault({ kind, min, max, unit }: QuestionView, [typed]: Answer): string | undefined {
  if (kind !== "number" || !typed) return undefined;
  const value = parse(typed, unit);
  if (!Number.isFinite(value)) return t({ en: "Enter a number", ko: "숫자를 입력해 주세요" });
  if (min !== null && value < min)
    return t({ en: `At least ${asTyped(min)}`, ko: `${asTyped(min)} 이상이어야 합니다` });
  if (max !== null && value > max) return t({ en: `At most ${asTyped(max)}`, ko: `${asTyped(max)} 이하여야 합니다` });
  return undefined;
}

function reply({ label, kind, options, unit }: QuestionView, answer: Answer): string {
  const list = (picked: boolean) => options.filter((option) => answer.includes(option) === picked).join(", ") || "–";
  if (kind === "checklist") {
    return `- ${label}: ${t({ en: `done: ${list(true)}; not yet: ${list(false)}`, ko: `완료: ${list(true)}; 미완료: ${list(false)}` })}`;
  }
  return `- ${label}: ${kind === "number" ? asTyped(parse(answer[0], unit), unit) : options.length ? list(true) : answer[0].trim()}`;
}

function Questions({ widget: { title, questions, submit } }: { widget: ChoiceView }) {
  const [answers, setAnswers] = useSaved<Record<number, Answer>>("answers", {});
  const [sent, setSent] = useSaved("sent", false);
  const [isSending, setSending] = useState(false);
  const asked = questions.map((question, place) => ({ question, answer: answers[place] ?? [] }));
  const given = asked.filter(({ question, answer }) => answer[0]?.trim() || question.kind === "checklist");
  const answered = asked.filter(({ answer }) => answer[0]?.trim()).length;
  const ready = given.length > 0 && !asked.some(({ question, answer }) => fault(question, answer));
  const send = async () => {
    const lines = given.map(({ question, answer }) => reply(question, answer));
    setSending(true); // it may wait for an answer to end, and what is on show must be what is sent
    if (await sendPrompt([title, ...lines].join("\n").trim())) setSent(true);
    setSending(false);
  };
  const [marked, setMarked] = useSaved<number[]>("marked", []);
  const quizzed = asked.filter(({ question }) => question.right.length > 0);
  const score = marked.filter((place) => isRight(questions[place], answers[place] ?? [])).length;
  const again = () => {
    setAnswers({});
    setMarked([]);
  };
  const count = quizzed.length;
  const quiz = count > 0 && (
    <>
      <span role="status">
        {marked.length
          ? t({ en: `Score: ${score} of ${count}`, ko: `점수: ${count}문제 중 ${score}개 정답` })
          : t({ en: count === 1 ? "1 question" : `${count} questions`, ko: `${count}문제` })}
        {marked.length > 0 &&
          marked.length < count &&
          t({ en: `, with ${count - marked.length} to go`, ko: `, ${count - marked.length}개 남음` })}
      </span>
      {marked.length > 0 && !(sent || isSending) && (
        <button type="button" class="button push" onClick={again}>
          {t({ en: "Try again", ko: "다시 풀기" })}
        </button>
      )}
    </>
  );
  const sending = count < questions.length && (
    <>
      <span role="status">
        {sent
          ? t({ en: "Sent", ko: "보냈습니다" })
          : t({ en: `${answered} of ${asked.length} answered`, ko: `${asked.length}개 중 ${answered}개 답함` })}
      </span>
      <button type="button" class="button primary push submit" disabled={sent || isSending || !ready} onClick={send}>
        {sent && <Icon path={TICK} />}
        {submit}
      </button>
    </>
  );
  return (
    <Card title={title} footer={[quiz, sending]}>
      {asked.map(({ question, answer }, place) => (
        <Question
          key={question.label}
          id={`question-${place}`}
          question={question}
          answer={answer}
          disabled={sent || isSending || marked.includes(place)}
          marked={marked.includes(place)}
          mark={() => setMarked([...marked, place])}
          set={(next) => {
            setAnswers({ ...answers, [place]: next });
            if (question.right.length > 0 && question.kind === "one") setMarked([...marked, place]);
          }}
        />
      ))}
    </Card>
  );
}

interface QuestionProps {
  id: string;
  question: QuestionView;
  answer: Answer;
  disabled: boolean;
  marked?: boolean;
  mark?(): void;
  set?(answer: Answer): void;
}

/** The arrow keys would pick the next option, which in a quiz is final. Here they only move to it. */
function browse(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const here = event.currentTarget as HTMLInputElement;
  const all = [...(here.closest("fieldset")?.querySelectorAll("input") ?? [])];
  all.at((all.indexOf(here) + step) % all.length)?.focus();
}

function Question({ id, question, answer, disabled, marked, mark, set }: QuestionProps) {
  const { label, kind, options, unit } = question;
  const problem = fault(question, answer);
  const hint =
    kind === "many"
      ? t({ en: "Pick any", ko: "여러 개 선택 가능" })
      : kind === "checklist" && `${answer.length} / ${options.length}`;
  const toggle = (option: string) =>
    set?.(
      kind === "one"
        ? [option]
        : answer.includes(option)
          ? answer.filter((one) => one !== option)
          : [...answer, option],
    );
  const field = {
    "aria-label": label,
    value: answer[0] ?? "",
    maxLength: MAX_TYPED,
    onInput: (event: Event) => set?.([(event.currentTarget as HTMLInputElement).value]),
  };
  return (
    <fieldset class={`question ${kind}`} disabled={disabled}>
      <legend>
        {label} {hint && <small>{hint}</small>}
      </legend>
      {options.map((option, at) => (
        <label key={option} class={marked ? markOf(question, answer, at) : undefined}>
          <input
            type={kind === "one" ? "radio" : "checkbox"}
            name={id}
            checked={answer.includes(option)}
            onChange={() => toggle(option)}
            onKeyDown={question.right.length > 0 ? browse : undefined}
          />
          <span>{option}</span>
        </label>
      ))}
      {kind === "text" && <textarea class="field" rows={2} {...field} />}
      {kind === "date" && <input class="field" type="date" max="9999-12-31" {...field} />}
      {kind === "number" && (
        <input class="field" type="text" inputMode="decimal" aria-invalid={Boolean(problem)} {...field} />
      )}
      {kind === "number" && unit && <span class="unit">{unit}</span>}
      {question.right.length > 0 && kind === "many" && !marked && (
        <button type="button" class="button" disabled={!answer.length} onClick={mark}>
          {t({ en: "Check", ko: "채점" })}
        </button>
      )}
      {marked && <Verdict question={question} answer={answer} />}
      {problem && <span role="alert">{problem}</span>}
    </fieldset>
  );
}

function Draft({ draft: { title, questions = [] } }: { draft: Drafted<ChoiceView> }) {
  return (
    <Card title={title} draft>
      {questions.map((question, place) => (
        <Question key={question.label} id={`question-${place}`} question={question} answer={[]} disabled />
      ))}
      <div class="skeleton fill" />
    </Card>
  );
}

const View = (props: { widget: ChoiceView }) =>
  props.widget.cards.length ? <Cards {...props} /> : <Questions {...props} />;

mount(View, Draft);
