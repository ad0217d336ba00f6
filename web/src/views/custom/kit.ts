/** Runs before a free-form widget's own script. */
import "../../runtime/tokens.css";
import "./kit.css";

declare const Websandbox: { connection: { remote: Record<string, (args: object) => Promise<unknown>> } };

// A registered colour computes to rgb(), which a canvas can use. Otherwise a script would read "light-dark(…)".
const ROLES = ["primary", "secondary", "tertiary", "info", "danger", "success", "warning"];
const COLOURS = [
  ..."background surface subtle border text muted accent accent-ink on-accent tint danger warning success".split(" "),
  ...[1, 2, 3, 4, 5, 6, 7, 8].map((number) => `series-${number}`),
  ...["text", "background", "border"].flatMap((use) => ROLES.map((role) => `color-${use}-${role}`)),
];
for (const name of COLOURS) {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  // A widget may have taken the name for something else, such as `--border: 1px solid`.
  if (value.includes("light-dark(") && CSS.supports("color", value))
    CSS.registerProperty({ name: `--${name}`, syntax: "<color>", inherits: true, initialValue: "gray" });
}

// A sandbox submits no form, and does not even fire the event that scripts listen for.
addEventListener("click", (event) => {
  const button = (event.target as Element).closest?.<HTMLButtonElement>("button, input");
  if (event.defaultPrevented || button?.type !== "submit" || !button.form) return;
  event.preventDefault();
  if (button.form.noValidate || button.form.reportValidity())
    button.form.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter: button }));
});

Object.assign(window, {
  sendPrompt: (text: unknown) =>
    Websandbox.connection.remote.sendPrompt(typeof text === "string" ? { text } : (text as object)),
  openLink: (url: unknown) =>
    Websandbox.connection.remote.openLink(typeof url === "string" ? { url } : (url as object)),
  token: (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name.replace(/^--/, "")}`),
});
