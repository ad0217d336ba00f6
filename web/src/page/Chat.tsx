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
import { useContext, useEffect, useState } from "preact/hooks";
import { Printer } from "../paper/Printable";
import { prepare } from "../paper/printing";
import { type Config, download, type Failure, failureOf, request, threadPath } from "./api";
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
import { forget, recall, remember, unsent } from "./storage";
import { type Scheme, Surroundings } from "./surroundings";
import { ThreadList } from "./ThreadList";
import { Transcript } from "./Transcript";
import { startAfresh, tellTabs } from "./tabs";
import { t } from "./text";
import type { Thread } from "./thread";
import { useThreads } from "./useThreads";
import { Welcome } from "./Welcome";

const narrow = matchMedia("(max-width: 859px)");

type Props = { model: Config["model"]; onScheme(scheme: Scheme): void; onRefresh(): void };

export function Chat({ model, onScheme, onRefresh }: Props) {
  const { config, scheme, notify } = useContext(Surroundings);
  const [sidebar, setSidebar] = useState(!narrow.matches && (recall<boolean>("sidebar") ?? true));
  const [dialog, setDialog] = useState<"keys" | "share" | "links" | "notes">();
  const close = () => setDialog(undefined);

  const report = (failure: Failure) =>
    ["SIGN_IN_REQUIRED", "USER_CHANGED"].includes(failure.code) ? onRefresh() : notify(explain(failure));
  const fail = (error: unknown) => report(failureOf(error));
  const { list, thread, refusal, open, startNew, remove, rename } = useThreads(report, ({ code }) => {
    if (config.visitorKeys && /^(credentials_required|invalid_keys)$/i.test(code)) setDialog("keys");
    else onRefresh(); // the session may have ended, or the model failed to load
  });

  const title = thread?.turns.length ? thread.title : undefined;
  const isOwn = thread && !thread.isCopy && title !== undefined;
  useEffect(() => {
    document.title = title ? `${title} · ${config.name}` : config.name;
  }, [title, config.name]);

  // A question makes the server try a failed model again.
  useEffect(() => {
    const timer = model.state === "failed" && thread?.running ? setTimeout(onRefresh, 1000) : undefined;
    return () => clearTimeout(timer);
  }, [model, thread?.running]);

  const uncover = () => narrow.matches && setSidebar(false);
  useEffect(() => {
    narrow.addEventListener("change", uncover);
    return () => narrow.removeEventListener("change", uncover);
  }, []);

  function toggleSidebar() {
    if (!narrow.matches) remember("sidebar", !sidebar);
    setSidebar(!sidebar);
    // The pressed button goes away, so the focus moves to the one that undoes it.
    requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(sidebar ? "main .toggle" : "aside .toggle")?.focus(),
    );
  }

  function newChat() {
    startNew();
    uncover();
  }

  const saveAs = (saved: Thread, format: Format) =>
    saved
      .saveControls()
      .then(() => request("GET", `${threadPath(saved.id)}/export?format=${format}`))
      .then(download)
      .catch(fail);

  async function signOut() {
    await request("DELETE", "session");
    await forget(unsent(""));
    tellTabs({ type: "signed out" });
    startAfresh();
  }

  return (
    <div class="chat">
      <aside hidden={!sidebar} onKeyDown={({ key }) => key === "Escape" && uncover()}>
        <div class="bar">
          <img class="logo" src={config.theme?.logo ?? "static/logo.svg"} alt="" />
          <b>{config.name}</b>
          <IconButton
            class="toggle"
            icon={narrow.matches ? X : PanelLeft}
            label={t.hideChats}
            onClick={toggleSidebar}
          />
        </div>
        <button type="button" class="new" onClick={newChat}>
          <Icon of={SquarePen} />
          {t.newChat}
        </button>
        <ThreadList list={list} current={thread?.id ?? ""} onOpen={uncover} onDelete={remove} onRename={rename} />
        <div class="bar account">
          <p>
            {config.user && <b>{config.user}</b>}
            <span title={model.name}>{model.name}</span>
          </p>
          <div class="row">
            <IconButton icon={NotebookPen} label={t.notes} onClick={() => setDialog("notes")} />
            <IconButton icon={Link} label={t.links} onClick={() => setDialog("links")} />
            {config.user && <IconButton icon={LogOut} label={t.signOut} onClick={() => signOut().catch(fail)} />}
          </div>
        </div>
      </aside>
      {sidebar && <div class="scrim" aria-hidden="true" onClick={uncover} />}
      <main inert={sidebar && narrow.matches}>
        <header class="bar">
          {!sidebar && <IconButton class="toggle" icon={PanelLeft} label={t.showChats} onClick={toggleSidebar} />}
          <h1 class={sidebar && !title ? "unseen" : ""}>{title || config.name}</h1>
          <div class="row">
            {!sidebar && <IconButton icon={SquarePen} label={t.newChat} onClick={newChat} />}
            {config.visitorKeys && <IconButton icon={KeyRound} label={t.keys} onClick={() => setDialog("keys")} />}
            {isOwn && <IconButton icon={Share2} label={t.shareChat} onClick={() => setDialog("share")} />}
            {isOwn && <SaveMenu label={t.saveChat} onPick={(format) => saveAs(thread, format)} />}
            {title !== undefined && <IconButton icon={PrinterIcon} label={t.print} onClick={() => prepare()} />}
            {scheme === "dark" ? (
              <IconButton icon={Sun} label={t.lightMode} onClick={() => onScheme("light")} />
            ) : (
              <IconButton icon={Moon} label={t.darkMode} onClick={() => onScheme("dark")} />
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
      <Printer />
      {dialog === "keys" && <KeysDialog onClose={close} />}
      {dialog === "notes" && <NotesDialog title={t.notes} onClose={close} />}
      {dialog === "links" && <LinksDialog title={t.links} onClose={close} />}
      {dialog === "share" && isOwn && <ShareDialog title={t.shareChat} thread={thread} onClose={close} />}
    </div>
  );
}
