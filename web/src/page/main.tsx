/** The chat page: it reads the server's settings, and shows the chat or the sign-in. */

import { X } from "lucide";
import { render } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { setTheme } from "../runtime/host";
import { type Config, type Failure, failureOf, get, viewer } from "./api";
import { IconButton } from "./buttons";
import { Chat } from "./Chat";
import { SignIn } from "./dialogs";
import { explain } from "./failures";
import { confineFrames } from "./host";
import { recall, remember } from "./storage";
import { type Scheme, Surroundings } from "./surroundings";
import { hearTabs, startAfresh, tellTabs } from "./tabs";
import { language, t } from "./text";
import { UnsavedControls } from "./unsaved";
import "../runtime/tokens.css";
import "./controls.css";
import "./layout.css";
import "./turn.css";
import "./print.css";

const POLL_MS = 1000;
const NOTICE_MS = 10_000;
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const systemScheme = (): Scheme => (systemDark.matches ? "dark" : "light");

/** The system's scheme, unless the person picked the other one. */
function useScheme() {
  const current = () => recall<Scheme>("scheme") ?? systemScheme();
  const [scheme, setScheme] = useState(current);
  useEffect(() => systemDark.addEventListener("change", () => setScheme(current())), []);
  const pick = (picked: Scheme) => {
    remember("scheme", picked === systemScheme() ? null : picked);
    setScheme(picked);
  };
  return [scheme, pick] as const;
}

function App() {
  const [config, setConfig] = useState<Config>();
  const [failure, setFailure] = useState<Failure>();
  const [notice, notify] = useState("");
  const [scheme, pickScheme] = useScheme();

  async function refresh() {
    try {
      const read = await get<Config>("config");
      viewer.identity = read.identity;
      setConfig(read);
      setFailure(undefined);
      UnsavedControls.saveAll(); // a session may have begun
    } catch (error) {
      if (failureOf(error).code === "USER_CHANGED") startAfresh();
      else setFailure(failureOf(error));
    }
  }

  useEffect(
    () =>
      hearTabs((news) => {
        if (news?.type === "signed out") startAfresh();
        else if (news?.type !== "thread") refresh();
      }),
    [],
  );

  useEffect(() => {
    if (!config && !failure) refresh();
    const timer = config?.model.state === "loading" ? setTimeout(refresh, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [config, failure]);

  useEffect(() => {
    const timer = setTimeout(() => notify(""), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  useLayoutEffect(() => setTheme(scheme, config?.theme?.tokens), [scheme, config?.theme]);

  // Of the settings only the model's state changes while the page is open, and that is passed by itself.
  const surroundings = useMemo(() => config && { config, scheme, notify }, [config?.user, config?.name, scheme]);

  function signedIn() {
    tellTabs({ type: "session" });
    refresh();
  }

  const signIn = failure?.code === "SIGN_IN_REQUIRED" && <SignIn onSignedIn={signedIn} />;
  if (!config || !surroundings)
    return (
      signIn || (
        <main class="gate">
          {failure && (
            <div class="sheet">
              <p role="alert">{explain(failure)}</p>
              <p>{failure.message}</p>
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
      <div hidden={Boolean(signIn)}>
        <Chat model={config.model} onScheme={pickScheme} onRefresh={refresh} />
      </div>
      {notice && (
        <div class="notice" role="alert">
          {notice}
          <IconButton icon={X} label={t.dismiss} onClick={() => notify("")} />
        </div>
      )}
    </Surroundings.Provider>
  );
}

document.documentElement.lang = language;
confineFrames();
render(<App />, document.body);
