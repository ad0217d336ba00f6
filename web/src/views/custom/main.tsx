/**
 * A free-form widget's card. The model's code runs one sandbox further in, so that it cannot restyle the card,
 * speak to the host by itself, or navigate away: this document's policy allows its frame no address.
 */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { cellOf } from "../../engine/rows";
import type { CustomView } from "../../generated/views";
import { offerPrompt, openLink, sendPrompt, vouchForClick } from "../../runtime/actions";
import { Card } from "../../runtime/card";
import { type Drafted, mount } from "../../runtime/mount";
import { keep, session, t } from "../../runtime/session";
import tokens from "../../runtime/tokens.css" with { type: "text" };
import { type Field, type FromGuard, guard, type ToGuard } from "./guard";
import kit from "./kit.css" with { type: "text" };
import "./custom.css";

const MIN_HEIGHT = 40;
const MAX_HEIGHT = 1600;
/** The most characters of its fields that are kept. */
const MAX_KEPT = 10_000;
const MAX_STORED = 20_000;
/** A game may store its state at every frame. */
const STORING_MS = 250;
const PLACEHOLDER_MS = 2200;

type Content = Pick<CustomView, "css" | "html" | "height"> & { script?: string; values?: object };

let unstored: string | undefined;
let isResting = false;
function store(storage?: string) {
  unstored = storage;
  if (isResting || storage === undefined) return;
  keep("storage", storage);
  [unstored, isResting] = [undefined, true];
  setTimeout(() => {
    isResting = false;
    store(unstored);
  }, STORING_MS);
}

/** As a script expects it: a date is its text, and a formula that failed is null. */
function plain(value: unknown, unit: string): unknown {
  if (Array.isArray(value)) return value.map((item) => plain(item, unit));
  if (typeof value === "number" && unit.split(":")[0] === "date") return cellOf(value, true);
  return typeof value === "object" ? null : value;
}

function Sandbox({ css, html, script, values = {}, height, onError }: Content & { onError?(message: string): void }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [ready, setReady] = useState(false);
  const [measured, setMeasured] = useState<number>();
  const post = (message: ToGuard) => frame.current?.contentWindow?.postMessage(message, "*");

  function receive({ data }: MessageEvent<FromGuard>) {
    if (data.type === "height") return setMeasured(Math.max(MIN_HEIGHT, Math.min(MAX_HEIGHT, data.height)));
    if (data.type === "error") return onError?.(data.message.slice(0, 300));
    if (data.type === "fields") return JSON.stringify(data.fields).length <= MAX_KEPT && keep("fields", data.fields);
    if (data.type === "storage") return String(data.storage).length <= MAX_STORED && store(String(data.storage));
    // Too long after its click to count as the person's own, so they are left to send it.
    if (data.type === "late") return offerPrompt(String(data.text));
    if (!navigator.userActivation.isActive) return;
    vouchForClick();
    if (data.type === "prompt" && typeof data.text === "string") sendPrompt(data.text);
    if (data.type === "link" && typeof data.url === "string") openLink(data.url);
  }

  useLayoutEffect(() => {
    const listening = new AbortController();
    const greet = ({ source, ports }: MessageEvent) => {
      if (source !== frame.current?.contentWindow) return;
      listening.abort(); // only the first message is sure to be the guard's
      ports[0].onmessage = receive;
      setReady(true);
    };
    addEventListener("message", greet, listening);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    if (!ready) return;
    const root = document.documentElement;
    const theme = () => post({ type: "theme", scheme: root.dataset.scheme, tokens: root.style.cssText });
    const observer = new MutationObserver(theme);
    observer.observe(root, { attributes: true });
    theme();
    return () => observer.disconnect();
  }, [ready]);

  useLayoutEffect(() => {
    if (ready) post({ type: "values", values });
  }, [ready, JSON.stringify(values)]);

  useLayoutEffect(() => {
    const { fields, storage } = session.state as { fields?: Field[]; storage?: string };
    if (ready) post({ type: "content", css, html, script, fields, storage });
  }, [ready, css, html]);

  const head = `<meta charset="utf-8"><title>Widget</title><style>${tokens}${kit}</style><script>(${guard})(${MAX_STORED})</script>`;
  return (
    <iframe
      ref={frame}
      sandbox="allow-scripts"
      aria-busy={measured === undefined}
      title={t({ en: "Free-form widget", ko: "자유 형식 위젯" })}
      srcdoc={`<!doctype html><html lang="${document.documentElement.lang}"><head>${head}</head><body></body></html>`}
      style={{ height: `${measured ?? height}px` }}
    />
  );
}

const caveat = () =>
  t({
    en: "Written freely by the model. Its results are not checked.",
    ko: "모델이 자유롭게 만든 위젯으로, 결과는 검증되지 않았습니다.",
  });

function Custom({ widget }: { widget: CustomView }) {
  const [error, setError] = useState<string>();
  const [asked, setAsked] = useState(false);
  const values = Object.fromEntries(widget.reads.map(({ key, name, unit }) => [key, plain(widget.held[name], unit)]));
  const request = t({
    en: `The widget stopped with this error: ${error}\nPlease repair it.`,
    ko: `위젯에서 오류가 났습니다: ${error}\n고쳐 주세요.`,
  });
  return (
    <Card title={widget.title} footer={caveat()}>
      {error && (
        <div class="fault" role="alert">
          <p>
            <b>{t({ en: "This widget hit an error.", ko: "위젯에서 오류가 났습니다." })}</b>
            <code>{error}</code>
          </p>
          <button
            type="button"
            class="button primary"
            disabled={asked}
            onClick={async () => setAsked(await sendPrompt(request))}
          >
            {t({ en: "Ask for a repair", ko: "고쳐 달라고 하기" })}
          </button>
        </div>
      )}
      <Sandbox {...widget} values={values} onError={(message) => setError((first) => first ?? message)} />
    </Card>
  );
}

function Draft({ draft }: { draft: Drafted<Content & { placeholders: string[] }> }) {
  const { title, css = "", html, height = 300, placeholders = [] } = draft;
  const [step, setStep] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setStep((before) => before + 1), PLACEHOLDER_MS);
    return () => clearInterval(timer);
  }, []);
  const message = placeholders[Math.min(step, placeholders.length - 1)];
  return (
    <Card title={title} draft footer={<span role="status">{message ?? caveat()}</span>}>
      {html ? (
        <Sandbox css={css} html={html} height={height} />
      ) : (
        <div class="skeleton" style={{ height: `${height}px` }} />
      )}
    </Card>
  );
}

mount(Custom, Draft);
