/** A question that marks itself on the spot, and says why. */
import type { QuestionView } from "../../generated/views";
import { t } from "../../runtime/session";

export const isRight = ({ options, right }: QuestionView, answer: string[]) =>
  answer.length === right.length && right.every((at) => answer.includes(options[at]));

/** How an option looks once its question is marked. */
export const markOf = ({ options, right }: QuestionView, answer: string[], at: number) =>
  right.includes(at) ? "right" : answer.includes(options[at]) ? "wrong" : undefined;

export function Verdict({ question, answer }: { question: QuestionView; answer: string[] }) {
  const { options, right, why } = question;
  const names = right.map((at) => options[at]).join(", ");
  const reasons = (wanted: string) => options.map((_, at) => (markOf(question, answer, at) === wanted ? why[at] : ""));
  const passed = isRight(question, answer);
  return (
    <p class={`verdict ${passed ? "right" : "wrong"}`} role="status">
      <b>{passed ? t({ en: "Right.", ko: "정답입니다." }) : t({ en: "Not quite.", ko: "오답입니다." })}</b>{" "}
      {[
        ...reasons("wrong"),
        !passed && t({ en: `The answer is: ${names}.`, ko: `정답: ${names}.` }),
        ...reasons("right"),
      ]
        .filter(Boolean)
        .join(" ")}
    </p>
  );
}
