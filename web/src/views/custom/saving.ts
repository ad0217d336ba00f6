/** A Save button for a free-form widget in CopilotKit's sandbox, where it has no card of ours around it. */

declare const Websandbox: { connection: { remote: { downloadFile?(file: object): unknown } } } | undefined;

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:";

/** Must run in the widget's first script, before the model's code has changed the document. */
export function offerSaving() {
  const first = document.currentScript;
  if (!first || typeof Websandbox === "undefined" || !Websandbox.connection.remote.downloadFile) return;
  const { remote } = Websandbox.connection;
  const styles = [...document.head.querySelectorAll("style")].map((style) => style.outerHTML).join("");
  const body = document.body.innerHTML;
  const title = document.querySelector("h1, h2, h3")?.textContent ?? "";

  function save() {
    // The host adds each piece of the widget's code as one more script, beside one of its own that measures the frame.
    const scripts = [...document.head.querySelectorAll("script")];
    const code = scripts
      .slice(scripts.indexOf(first as HTMLScriptElement))
      .filter(({ text }) => !text.includes(["__ck", "resize"].join("_")))
      .map(({ text }) => `<script>${text.replace(/<(?=\/script|!--)/gi, "\\x3c")}<${"/"}script>`);
    const frame = Object.assign(document.createElement("iframe"), {
      title,
      srcdoc: `<!doctype html>${styles}<body>${body}${code.join("")}`,
    });
    frame.setAttribute("sandbox", "allow-scripts");
    frame.setAttribute("style", "position:fixed;inset:0;width:100%;height:100%;border:0");
    const head = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
    const reader = new FileReader();
    const name = `${
      title
        .match(/[\p{L}\p{M}\p{N}]+/gu)
        ?.join("-")
        .slice(0, 60) ?? "widget"
    }.html`;
    reader.onload = () =>
      remote.downloadFile?.({ name, mime: "text/html", base64: String(reader.result).split(",")[1] });
    reader.readAsDataURL(new Blob([`<!doctype html>${head}${frame.outerHTML}`]));
  }

  const label = /^ko/.test(navigator.language) ? "저장" : "Save";
  const button = Object.assign(document.createElement("button"), {
    textContent: "↓",
    title: label,
    ariaLabel: label,
    onclick: save,
  });
  button.style.cssText = "position:fixed;top:6px;right:6px;z-index:9;width:28px;min-height:28px;padding:0";
  // In a shadow root outside the body, so that the model's own selectors and layout do not meet it.
  const holder = document.documentElement.appendChild(document.createElement("div"));
  button.style.cssText +=
    ";border:1px solid var(--border);border-radius:8px;background:var(--surface);color:var(--muted);cursor:pointer";
  holder.attachShadow({ mode: "open" }).append(button);
}
