/** What the page asks in a box of its own: a confirmation, a sign-in, a visitor's keys. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { failureOf } from "./api";
import { explain } from "./failures";
import type { Server } from "./server";
import { t } from "./text";

type Fields = Record<string, string>;
const fieldsOf = (form: HTMLFormElement) => Object.fromEntries(new FormData(form)) as Fields;

type DialogProps = {
  title: string;
  action: string;
  danger?: boolean;
  onAccept(fields: Fields): void;
  onClose(): void;
  children: ComponentChildren;
};

export function Dialog({ title, action, danger, onAccept, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="sheet" method="dialog" onSubmit={({ currentTarget }) => onAccept(fieldsOf(currentTarget))}>
        <h2>{title}</h2>
        {children}
        <div class="row">
          <button type="button" onClick={() => dialog.current?.close()}>
            {t.cancel}
          </button>
          <button type="submit" class={danger ? "primary danger" : "primary"}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}

const KEY_LABELS = { "x-openai-api-key": t.openaiKey, "x-jev-api-key": t.jevKey };

export function KeysDialog({ keys, onClose }: { keys: Fields; onClose(): void }) {
  function keep(fields: Fields) {
    for (const [header, key] of Object.entries(fields))
      if (key.trim()) keys[header] = key.trim();
      else delete keys[header];
  }
  return (
    <Dialog title={t.keys} action={t.useKeys} onAccept={keep} onClose={onClose}>
      <p>{t.keysNote}</p>
      {Object.entries(KEY_LABELS).map(([header, label]) => (
        <label key={header}>
          {label}
          <input type="password" name={header} autocomplete="off" pattern="[ -~]*" defaultValue={keys[header]} />
        </label>
      ))}
    </Dialog>
  );
}

const REFUSALS: Record<number, string> = { 401: t.wrongPassword, 429: t.tooManyTries };

export function SignIn({ server, onSignedIn }: { server: Server; onSignedIn(): void }) {
  const [problem, setProblem] = useState("");
  // The hidden chat may have a dialog open, which would freeze this form, and its title is the last user's.
  useLayoutEffect(() => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    const { title } = document;
    document.title = t.signIn;
    return () => {
      document.title = title;
    };
  }, []);
  return (
    <main class="gate">
      <form
        class="sheet"
        onSubmit={(event) => {
          event.preventDefault();
          server
            .request("POST", "session", fieldsOf(event.currentTarget))
            .then(onSignedIn, (error) => setProblem(REFUSALS[error.status] ?? explain(failureOf(error))));
        }}
      >
        <h1>{t.signIn}</h1>
        <label>
          {t.name}
          <input name="name" autocomplete="username" autocapitalize="off" required autofocus />
        </label>
        <label>
          {t.password}
          <input name="password" type="password" autocomplete="current-password" required />
        </label>
        {problem && <p role="alert">{problem}</p>}
        <button type="submit" class="primary">
          {t.signIn}
        </button>
      </form>
    </main>
  );
}
