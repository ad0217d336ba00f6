/** `<touchable-chat>` and `<touchable-answer>`, for someone else's page. */

import type { Given } from "../page/App";
import { Chat } from "../page/Chat";
import type { Thread } from "../page/thread";
import { TouchableElement } from "./element";
import { OneAnswer } from "./OneAnswer";
import "../page/styles";
import "./embed.css";

class ChatElement extends TouchableElement {
  #waiting: ((thread: Thread) => void)[] = [];

  /** Resolves to whether the server took the question. It waits for the thread to open. */
  async ask(question: string) {
    if (typeof question !== "string" || !question.trim()) throw new TypeError("ask() takes a question, as text.");
    const thread = this.#isOpen ? this.shown : await new Promise<Thread>((resolve) => this.#waiting.push(resolve));
    return (thread as Thread).ask(question);
  }

  /** The thread on show is the one that the host has named. */
  get #isOpen() {
    return this.thread ? this.shown?.id === this.thread : this.shown?.turns.length === 0 && !this.shown.isNamed;
  }

  stop() {
    this.shown?.stop();
  }

  protected override show(thread?: Thread) {
    super.show(thread);
    if (thread && this.#isOpen) for (const resolve of this.#waiting.splice(0)) resolve(thread);
  }

  protected content(given: Given) {
    return <Chat {...given} />;
  }
}

class AnswerElement extends TouchableElement {
  get answer(): string {
    return this.getAttribute("answer") ?? "";
  }

  /** An id, or the value of `touchable.answer`. */
  set answer(answer: string | { id: string; thread: string } | undefined) {
    if (answer && typeof answer === "object") this.thread = answer.thread;
    this.setAttribute("answer", (typeof answer === "object" ? answer?.id : answer) ?? "");
  }

  protected content(given: Given) {
    const { thread, answer } = this;
    const onPrompt = (text: string) => this.emit("prompt", { text });
    const props = { ...given, threadId: thread, id: answer, onPrompt };
    return thread && answer && <OneAnswer key={`${thread}/${answer}`} {...props} />;
  }
}

if (!customElements.get("touchable-chat")) {
  customElements.define("touchable-chat", ChatElement);
  customElements.define("touchable-answer", AnswerElement);
}
