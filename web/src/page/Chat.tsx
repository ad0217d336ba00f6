/** The page's frame: the side bar, the header, and the thread between them. */

import {
  KeyRound,
  Link,
  LogOut,
  Moon,
  NotebookPen,
  PanelLeft,
  Printer as PrinterIcon,
  Share2,
  SquarePen,
  Sun,
  X,
} from "lucide";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Printer } from "../paper/Printable";
import { prepare } from "../paper/printing";
import type { Given } from "./App";
import { address } from "./address";
import { download, type Failure, failureOf, threadPath } from "./api";
import { Icon, IconButton } from "./buttons";
import { Composer } from "./Composer";
import { KeysDialog } from "./dialogs";
import { explain } from "./failures";
import { Copy } from "./link";
import { ModelOffer } from "./ModelOffer";
import { ModelStatus } from "./ModelStatus";
import { NotesDialog } from "./Remembered";
import { type Format, SaveMenu } from "./SaveMenu";
import { ContinueBar, LinksDialog, ShareDialog } from "./Sharing";
import { recall, remember } from "./storage";
import { type Scheme, Surroundings } from "./surroundings";
import { ThreadList } from "./ThreadList";
import { Transcript } from "./Transcript";
import { tellTabs } from "./tabs";
import { t } from "./text";
import type { Thread } from "./thread";
import { useThreads } from "./useThreads";
import { Welcome } from "./Welcome";

/** Below this width the side bar covers the thread, as layout.css has it. */
const WIDE = 860;

/** An element leaves out what belongs to the whole page, and links, whose readers would have no token. */
export function Chat({ model, onScheme, onRefresh, onFailure }: Given & { onScheme?(scheme: Scheme): void }) {
  const { config, scheme, server, place, notify } = useContext(Surroundings);
  const isPage = !place.element;
  const box = useRef<HTMLDivElement>(null);
  const [isNarrow, setNarrow] = useState(place.root.clientWidth < WIDE);
  const [sidebar, setSidebar] = useState(isPage && !isNarrow && (recall<boolean>("sidebar") ?? true));
  const [dialog, setDialog] = useState<"keys" | "share" | "links" | "notes">();
  const close = () => setDialog(undefined);

  function report(failure: Failure) {
    if (["SIGN_IN_REQUIRED", "USER_CHANGED"].includes(failure.code)) return onRefresh();
    notify(explain(failure));
    onFailure(failure);
  }
  const fail = (error: unknown) => report(failureOf(error));
  const { list, thread, refusal, open, startNew, remove, rename } = useThreads(report, (failure) => {
    if (failure.code !== "CANCELLED") onFailure(failure);
    if (config.visitorKeys && /^(credentials_required|invalid_keys)$/i.test(failure.code)) setDialog("keys");
    else onRefresh(); // the session may have ended, or the model failed to load
  });

  const title = thread?.turns.length ? thread.title : undefined;
  const isOwn = thread && !thread.isCopy && title !== undefined;
  useEffect(() => place.show(thread, config), [thread, title, config.name]);
  useLayoutEffect(() => () => place.show(undefined, config), []);

  // A question makes the server try a failed model again.
  useEffect(() => {
    const timer = model.state === "failed" && thread?.running ? setTimeout(onRefresh, 1000) : undefined;
    return () => clearTimeout(timer);
  }, [model, thread?.running]);

  const uncover = () => isNarrow && setSidebar(false);
  useEffect(() => void uncover(), [isNarrow]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([{ contentRect }]) => contentRect.width && setNarrow(contentRect.width < WIDE),
    );
    observer.observe(box.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  function toggleSidebar() {
    if (isPage && !isNarrow) remember("sidebar", !sidebar);
    setSidebar(!sidebar);
    // The pressed button goes away, so the focus moves to the one that undoes it.
    requestAnimationFrame(() =>
      box.current?.querySelector<HTMLElement>(sidebar ? "main .toggle" : "aside .toggle")?.focus(),
    );
  }

  function newChat() {
    startNew();
    uncover();
  }

  const saveAs = (saved: Thread, format: Format) =>
    saved
      .saveControls()
      .then(() => server.request("GET", `${threadPath(saved.id)}/export?format=${format}`))
      .then(download)
      .catch(fail);

  async function signOut() {
    await server.request("DELETE", "session");
    await server.leave();
    tellTabs({ type: "signed out" });
    place.startAfresh();
  }

  return (
    <div class="chat" ref={box}>
      <aside hidden={!sidebar} onKeyDown={({ key }) => key === "Escape" && uncover()}>
        <div class="bar">
          <img class="logo" src={config.theme?.logo ?? address("static/logo.svg")} alt="" />
          <b>{config.name}</b>
          <IconButton class="toggle" icon={isNarrow ? X : PanelLeft} label={t.hideChats} onClick={toggleSidebar} />
        </div>
        <button type="button" class="new" onClick={newChat}>
          <Icon of={SquarePen} />
          {t.newChat}
        </button>
        <ThreadList
          list={list}
          current={thread?.id ?? ""}
          onOpen={(id) => {
            uncover();
            open(id);
          }}
          onDelete={remove}
          onRename={rename}
        />
        <div class="bar account">
          <p>
            {config.user && <b>{config.user}</b>}
            <span title={model.name}>{model.name}</span>
          </p>
          <div class="row">
            <IconButton icon={NotebookPen} label={t.notes} onClick={() => setDialog("notes")} />
            {isPage && <IconButton icon={Link} label={t.links} onClick={() => setDialog("links")} />}
            {isPage && config.user && (
              <IconButton icon={LogOut} label={t.signOut} onClick={() => signOut().catch(fail)} />
            )}
          </div>
        </div>
      </aside>
      {sidebar && <div class="scrim" aria-hidden="true" onClick={uncover} />}
      <main inert={sidebar && isNarrow}>
        <header class="bar">
          {!sidebar && <IconButton class="toggle" icon={PanelLeft} label={t.showChats} onClick={toggleSidebar} />}
          <h1 class={sidebar && !title ? "unseen" : ""}>{title || config.name}</h1>
          <div class="row">
            {!sidebar && <IconButton icon={SquarePen} label={t.newChat} onClick={newChat} />}
            {config.visitorKeys && <IconButton icon={KeyRound} label={t.keys} onClick={() => setDialog("keys")} />}
            {isPage && isOwn && <IconButton icon={Share2} label={t.shareChat} onClick={() => setDialog("share")} />}
            {isOwn && <SaveMenu label={t.saveChat} onPick={(format) => saveAs(thread, format)} />}
            {isPage && title !== undefined && (
              <IconButton icon={PrinterIcon} label={t.print} onClick={() => prepare()} />
            )}
            {onScheme && (
              <IconButton
                icon={scheme === "dark" ? Sun : Moon}
                label={scheme === "dark" ? t.lightMode : t.darkMode}
                onClick={() => onScheme(scheme === "dark" ? "light" : "dark")}
              />
            )}
          </div>
        </header>
        {thread && (
          <>
            {thread.turns.length ? <Transcript key={thread.id} thread={thread} /> : <Welcome thread={thread} />}
            <div class="dock">
              {thread instanceof Copy ? (
                <ContinueBar key={thread.id} copy={thread} onContinued={open} />
              ) : (
                <>
                  <ModelStatus model={model} />
                  <ModelOffer model={model} thread={thread} onChosen={onRefresh} />
                  <Composer key={thread.id} thread={thread} />
                </>
              )}
            </div>
          </>
        )}
        {refusal && (
          <div class="refusal">
            <p role="alert">{explain(refusal)}</p>
            <button type="button" onClick={newChat}>
              {t.newChat}
            </button>
          </div>
        )}
      </main>
      {isPage && <Printer />}
      {dialog === "keys" && <KeysDialog keys={server.keys} onClose={close} />}
      {dialog === "notes" && <NotesDialog title={t.notes} onClose={close} />}
      {dialog === "links" && <LinksDialog title={t.links} onClose={close} />}
      {dialog === "share" && isOwn && <ShareDialog title={t.shareChat} thread={thread} onClose={close} />}
    </div>
  );
}
