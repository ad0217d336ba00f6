/** What is round the chat, in our page and in an element: the server's settings, the theme, the sign-in, notices. */

import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { setTheme } from "../runtime/host";
import { type Config, type Failure, failureOf } from "./api";
import { IconButton } from "./buttons";
import { SignIn } from "./dialogs";
import { explain } from "./failures";
import type { Server } from "./server";
import { type Look, type NoticeRole, type Place, Surroundings } from "./surroundings";
import { hearTabs, tellTabs } from "./tabs";
import { t } from "./text";

const POLL_MS = 1000;
const NOTICE_MS = { alert: 10_000, status: 6000 };

export type Given = { model: Config["model"]; onRefresh(): void; onFailure(failure: Failure): void };
type Props = {
  server: Server;
  place: Place;
  look: Look;
  /** How many times the host has changed the token. */
  tokens?: number;
  onFailure?(failure: Failure): void;
  children(given: Given): ComponentChildren;
};

export function App({ server, place, look, tokens: changes, onFailure = () => {}, children }: Props) {
  const [config, setConfig] = useState<Config>();
  const [failure, setFailure] = useState<Failure>();
  const [notice, setNotice] = useState<{ text: string; role: NoticeRole }>();
  const notify = (text: string, role: NoticeRole = "alert") => setNotice({ text, role });

  async function refresh() {
    try {
      const read = await server.get<Config>("config");
      server.identity = read.identity;
      setConfig(read);
      setFailure(undefined);
      server.saveControls(); // a session may have begun
    } catch (error) {
      if (failureOf(error).code === "USER_CHANGED") return server.hasLeft || place.startAfresh();
      setFailure(failureOf(error));
      if (failureOf(error).code !== failure?.code) onFailure(failureOf(error));
    }
  }

  useEffect(
    () =>
      hearTabs((news) => {
        if (news?.type === "signed out") place.startAfresh();
        else if (news?.type !== "thread") refresh();
      }),
    [],
  );

  useEffect(() => void refresh(), [changes]);

  useEffect(() => {
    const timer = config?.model.state === "loading" ? setTimeout(refresh, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [config, failure]);

  useEffect(() => {
    const timer = notice && setTimeout(() => setNotice(undefined), NOTICE_MS[notice.role]);
    return () => clearTimeout(timer);
  }, [notice]);

  // The host's tokens come before the team's. An empty one puts our own back.
  const { scheme } = look;
  const own = Object.entries(look.tokens ?? {});
  const tokens = Object.fromEntries([
    ...own,
    ...Object.entries(config?.theme?.tokens ?? {}),
    ...own.filter(([, value]) => value),
  ]);
  const theme = JSON.stringify([scheme, tokens]);
  useLayoutEffect(() => setTheme(scheme, tokens, place.root), [theme]);

  // Of the settings only the model's state changes while the page is open, and that is passed by itself.
  const surroundings = useMemo(
    () => config && { config, scheme, tokens, server, place, notify },
    [config?.user, config?.name, theme],
  );

  function signedIn() {
    tellTabs({ type: "session" });
    refresh();
  }

  const isSignedOut = failure?.code === "SIGN_IN_REQUIRED";
  const signIn = isSignedOut && !place.element && <SignIn server={server} onSignedIn={signedIn} />;
  if (!config || !surroundings || (isSignedOut && place.element))
    return (
      signIn || (
        <main class="gate">
          {failure && (
            <div class="sheet">
              <p role="alert">{isSignedOut ? t.signedOut : explain(failure)}</p>
              {!isSignedOut && <p>{failure.message || (place.element && t.originHint(location.origin))}</p>}
              <button type="button" onClick={refresh}>
                {t.retry}
              </button>
            </div>
          )}
        </main>
      )
    );
  return (
    <Surroundings.Provider value={surroundings}>
      {signIn}
      {/* When a session ends, an unsent question waits here for the same person to sign in again. */}
      <div hidden={Boolean(signIn)}>{children({ model: config.model, onRefresh: refresh, onFailure })}</div>
      {notice && (
        <div class="notice" role={notice.role}>
          {notice.text}
          <IconButton icon={X} label={t.dismiss} onClick={() => setNotice(undefined)} />
        </div>
      )}
    </Surroundings.Provider>
  );
}
