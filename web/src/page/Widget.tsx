/** A widget's sandboxed frame, and what the page does on its behalf. */

import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Ability, Json, Outcome, Payload, ToFrame } from "../bridge";
import type { Follower } from "../live/follower";
import { Printable, usePaper } from "../paper/Printable";
import type { PictureReply, PictureRequest } from "../views/map/pictures";
import { address } from "./address";
import { download, failureOf, save } from "./api";
import { Component, useComponent } from "./Component";
import { explain } from "./failures";
import { recallHeight, rememberHeight } from "./heights";
import { GESTURE_MS, type Incoming, listen, type Touch } from "./host";
import { Lines } from "./Lines";
import { type Offer, OfferPanel, sendOffer } from "./Offer";
import { fetchPicture } from "./pictures";
import { ofStored, recompute } from "./recomputing";
import { Surroundings } from "./surroundings";
import { t } from "./text";
import type { Thread } from "./thread";

const MAX_HEIGHT = 4000;
const SAVE_GAP_MS = 300;
/** A frame counts as loading until the page has been laid out with its first heights. */
const SETTLE_MS = 300;
/** A thread with no more widgets keeps them all loaded, so that the browser's own Print command finds them. */
const FEW = 8;

type Props = {
  id: string;
  content: Payload & { spec?: Json };
  thread: Thread;
  follower?: Follower;
  isHidden?: boolean;
};

/** A link's copy starts no turn and runs no query. It can save only a widget whose own spec says all that it shows. */
function lacked({ form }: Payload, { isCopy, addsTurns }: Thread, isAlone: boolean): Ability[] {
  if (isCopy) return ["prompt", "remember", "behind", "lines", ...(isAlone ? [] : (["export"] as const))];
  return form === "custom" ? ["behind", "lines"] : addsTurns ? [] : ["lines"];
}

const hasFewWidgets = ({ turns }: Thread) =>
  turns.flatMap(({ answer }) => answer).filter(({ role }) => role === "activity").length <= FEW;

export function Widget(props: Props) {
  return useComponent(props.content, props.thread) ? <Component {...props} /> : <Framed {...props} />;
}

/** Only the frames near the view exist: a long thread would run out of memory and of WebGL contexts. */
function Framed(props: Props) {
  const { content, thread } = props;
  const paper = usePaper();
  const [near, setNear] = useState(thread.running && "draft" in content);
  const [measured, setMeasured] = useState(() => recallHeight(props.id));
  const [offer, setOffer] = useState<Offer>();
  const [left, setLeft] = useState(false);
  const [showsLines, setShowsLines] = useState(false);

  useEffect(() => {
    const element = paper.box.current as HTMLElement;
    const keeps = content.form === "custom"; // its state is in its own variables, and would be lost
    const observer = new IntersectionObserver(
      (entries) => setNear((was) => entries[entries.length - 1].isIntersecting || (was && keeps)),
      { root: element.closest(".transcript"), rootMargin: "150% 0px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [content.form]);

  if (left) return <p class="note">{t.widgetLeft}</p>;
  return (
    <>
      <Printable
        isHidden={props.isHidden}
        paper={paper}
        form={content.form}
        height={Math.min(measured ?? content.height, MAX_HEIGHT)}
      >
        {(near || paper.isWanted || hasFewWidgets(thread)) && (
          <Frame
            key={content.form}
            {...props}
            paper={paper}
            onHeight={(height) => props.isHidden || setMeasured(height)}
            onOffer={(next) => {
              offer?.reply("refused");
              setOffer(next);
            }}
            onLeave={() => setLeft(true)}
            onLines={() => setShowsLines(!showsLines)}
          />
        )}
      </Printable>
      {showsLines && <Lines widget={props.id} thread={thread} onClose={() => setShowsLines(false)} />}
      {offer && <OfferPanel offer={offer} thread={thread} onDone={() => setOffer(undefined)} />}
    </>
  );
}

type FrameProps = Props & {
  paper: ReturnType<typeof usePaper>;
  onHeight(height: number): void;
  onOffer(offer: Offer): void;
  onLeave(): void;
  onLines(): void;
};

function Frame({ id, content, thread, follower, paper, onHeight, onOffer, onLeave, onLines }: FrameProps) {
  const { config, scheme, tokens, notify } = useContext(Surroundings);
  const frame = useRef<HTMLIFrameElement>(null);
  const [ready, setReady] = useState(false);
  const [isDrawn, setDrawn] = useState(false);
  const own = useRef({ loads: 0, pictures: config.mapTiles, times: new Map<string, number>() }).current;
  const post = (message: ToFrame | PictureReply) => frame.current?.contentWindow?.postMessage(message, "*");

  const patch = follower?.patch(id);
  const isAlone = follower?.isAlone(id) ?? true;
  const lacks = lacked(content, thread, isAlone);

  /** True at most once in `gap` ms for each kind of message, so that one click is not spent twice. */
  function rested(type: string, gap: number) {
    if (performance.now() - (own.times.get(type) ?? -gap) < gap) return false;
    own.times.set(type, performance.now());
    return true;
  }

  async function picture(wanted: PictureRequest, touched: boolean) {
    own.pictures ||= touched;
    if (content.form !== "map" || !own.pictures) return;
    const found = await fetchPicture(wanted, content.language).catch(() => false as const);
    post({ type: "picture", id: wanted.id, picture: found });
  }

  async function receive(message: Incoming, touch: Touch) {
    const touched = touch !== "no";
    switch (message.type) {
      case "ready":
        return setReady(true);
      case "height":
        if (!isDrawn) setTimeout(() => setDrawn(true), SETTLE_MS);
        if (!("draft" in content)) rememberHeight(id, Math.ceil(message.height));
        return onHeight(Math.ceil(message.height));
      case "tables":
        return paper.hear(message);
      case "state":
        return thread.keepControls(id, message.state);
      case "behind": {
        if (lacks.includes("behind")) return;
        const behind = { ...message.mark, widget: id };
        const reply = await (follower?.behind(behind) ?? recompute(thread, { behind }));
        return post({ type: "behind", id: message.id, reply: reply ?? {} });
      }
      case "tile":
      case "photo":
        return picture(message, touched);
    }
    const allowed = touched && !("draft" in content);
    if (message.type === "prompt") {
      const reply = (outcome: Outcome) => post({ type: "reply", id: message.id, outcome });
      if (!allowed) return reply("refused");
      const offer = { text: message.text, reply, isSure: rested("prompt", GESTURE_MS) && touch === "yes" };
      if (offer.isSure && !thread.running) return sendOffer(offer, thread);
      reply("queued");
      return onOffer(offer);
    }
    if (!allowed) return;
    if (message.type === "remember") {
      if (!("widget" in content) || content.form !== "remember" || thread.isCopy) return;
      const refuse = (error: unknown) => void notify(failureOf(error).message || explain(failureOf(error)));
      const stored = await thread.server.request("POST", "notes", { text: content.widget.text }).catch(refuse);
      post({ type: "reply", id: message.id, outcome: stored ? "sent" : "refused" });
    } else if (message.type === "lines") {
      if (!lacks.includes("lines")) onLines();
    } else if (message.type === "link") {
      if (rested("link", SAVE_GAP_MS)) open(message.url, "_blank", "noopener,noreferrer");
    } else if (!rested(message.type === "export" ? message.format : message.mime, SAVE_GAP_MS)) {
      return;
    } else if (message.type === "download") {
      const bytes = Uint8Array.from(atob(message.base64), (character) => character.charCodeAt(0));
      save(message.name, new Blob([bytes], { type: message.mime }));
    } else if (!thread.isCopy && (!isAlone || ("widget" in content && content.widget.has_pages))) {
      await thread.saveControls();
      await download(await ofStored(thread, "POST", "export", { ...message, type: undefined, widget: id }));
      if (message.format === "html" && Object.keys(patch?.settled ?? {}).length) notify(t.savedWithResults, "status");
    } else {
      await download(
        await thread.server.request("POST", "export", { ...message, type: undefined, spec: content.spec }),
      );
    }
  }

  const latest = useRef(receive);
  latest.current = receive;
  useLayoutEffect(
    () =>
      listen(frame.current as HTMLIFrameElement, (message, touch) =>
        latest.current(message, touch).catch((error) => notify(explain(failureOf(error)))),
      ),
    [],
  );

  useLayoutEffect(() => {
    if (ready) post({ type: "theme", scheme, tokens });
  }, [ready, scheme, tokens]);

  // Before it is shown, so that a widget that picks its colours once picks the light ones.
  useLayoutEffect(() => {
    if (ready) post({ type: "paper", isOn: paper.isWanted });
  }, [ready, paper.isWanted]);

  const [resets, setResets] = useState(0);
  useEffect(() => {
    const listener = (widget: string, isOurs: boolean) => isOurs && widget === id && setResets((count) => count + 1);
    thread.onControls.add(listener);
    return () => void thread.onControls.delete(listener);
  }, [thread, id]);

  useLayoutEffect(() => {
    const { spec, ...payload } = content;
    if (!ready) return;
    if (content.form === "map") post({ type: "pictures", automatic: config.mapTiles });
    post({ type: "show", payload, state: thread.controls[id], patch, lacks });
  }, [ready, resets, lacks.join(), "draft" in content ? content.draft : content.widget]);

  useLayoutEffect(() => {
    if (ready) post({ type: "patch", patch });
  }, [JSON.stringify(patch)]);

  const title = (("draft" in content ? content.draft : content.widget).title as string | undefined) || t.widget;
  return (
    <iframe
      ref={frame}
      class={isDrawn ? undefined : "loading"}
      src={address(`frames/${encodeURIComponent(content.form)}`)}
      sandbox="allow-scripts"
      referrerpolicy="no-referrer"
      title={title}
      onLoad={() => ++own.loads > 1 && onLeave()}
    />
  );
}
