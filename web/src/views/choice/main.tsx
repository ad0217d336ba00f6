import type { ChoiceView, QuestionView } from "../../generated/views";
import { sendPrompt } from "../../runtime/actions";
import { Card, Icon } from "../../runtime/card";
import { exact, parse } from "../../runtime/format";
import { type Drafted, mount } from "../../runtime/mount";
import { t, useSaved } from "../../runtime/session";
import "./choice.css";

/** The picked options, or the one thing typed. */
type Answer = string[];

const MAX_TYPED = 500;
const TICK = "m3.5 8.5 3 3 6-7";

function fault({ kind, min, max }: QuestionView, [typed]: Answer): string | undefined {
  if (kind !== "number" || !typed) return undefined;
  const value = parse(typed);
  if (!Number.isFinite(value)) return t({ en: "Enter a number", ko: "숫자를 입력해 주세요" });
  if (min !== null && value < min) return t({ en: `At least ${exact(min)}`, ko: `${exact(min)} 이상이어야 합니다` });
  if (max !== null && value > max) return t({ en: `At most ${exact(max)}`, ko: `${exact(max)} 이하여야 합니다` });
  return undefined;
}

function reply({ label, kind, options, unit }: QuestionView, answer: Answer): string {
  const list = (picked: boolean) => options.filter((option) => answer.includes(option) === picked).join(", ") || "–";
  if (kind === "checklist") {
    return `- ${label}: ${t({ en: `done: ${list(true)}; not yet: ${list(false)}`, ko: `완료: ${list(true)}; 미완료: ${list(false)}` })}`;
  }
  return `- ${label}: ${kind === "number" ? exact(parse(answer[0]), unit) : options.length ? list(true) : answer[0].trim()}`;
}

function View({ widget: { title, questions, submit } }: { widget: ChoiceView }) {
  const [answers, setAnswers] = useSaved<Record<number, Answer>>("answers", {});
  const [sent, setSent] = useSaved("sent", false);
  const asked = questions.map((question, place) => ({ question, answer: answers[place] ?? [] }));
  const given = asked.filter(({ question, answer }) => answer[0]?.trim() || question.kind === "checklist");
  const answered = asked.filter(({ answer }) => answer[0]?.trim()).length;
  const ready = given.length > 0 && !asked.some(({ question, answer }) => fault(question, answer));
  const send = async () => {
    setSent(true);
    const lines = given.map(({ question, answer }) => reply(question, answer));
    if (!(await sendPrompt([title, ...lines].join("\n").trim()))) setSent(false);
  };
  const footer = (
    <>
      <span role="status">
        {sent
          ? t({ en: "Sent", ko: "보냈습니다" })
          : t({ en: `${answered} of ${asked.length} answered`, ko: `${asked.length}개 중 ${answered}개 답함` })}
      </span>
      <button type="button" class="button primary push submit" disabled={sent || !ready} onClick={send}>
        {sent && <Icon path={TICK} />}
        {submit}
      </button>
    </>
  );
  return (
    <Card title={title} footer={footer}>
      {asked.map(({ question, answer }, place) => (
        <Question
          key={question.label}
          id={`question-${place}`}
          question={question}
          answer={answer}
          disabled={sent}
          set={(next) => setAnswers({ ...answers, [place]: next })}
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
  set?(answer: Answer): void;
}

function Question({ id, question, answer, disabled, set }: QuestionProps) {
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
      {options.map((option) => (
        <label key={option}>
          <input
            type={kind === "one" ? "radio" : "checkbox"}
            name={id}
            checked={answer.includes(option)}
            onChange={() => toggle(option)}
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

mount(View, Draft);
