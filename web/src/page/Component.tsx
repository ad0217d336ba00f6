/** A component of the host page's own: a custom element, which stands in the light DOM so that its page styles it. */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Json, Layout, Payload } from "../bridge";
import { propsOf } from "../grid/component";
import type { Follower } from "../live/follower";
import { type Offer, OfferPanel } from "./Offer";
import type { Thread } from "./thread";

/** `ProductCards` and `product_cards` are both `touchable-product-cards`. */
const tagOf = (name: string) => `touchable-${name.replace(/([a-z\d])([A-Z])|_/g, "$1-$2").toLowerCase()}`;

let slots = 0;

/** Whether the page has the element that draws this widget. It may define it at any time. */
export function useComponent(content: Payload, thread: Thread): boolean {
  const tag = content.component && !thread.isCopy ? tagOf(content.component.name) : "";
  const [, defined] = useState("");
  useEffect(() => {
    if (tag && !customElements.get(tag)) customElements.whenDefined(tag).then(() => defined(tag));
  }, [tag]);
  return Boolean(tag && customElements.get(tag));
}

type Props = { id: string; content: Payload; thread: Thread; follower?: Follower };

export function Component({ id, content, thread, follower }: Props) {
  const { component, widget, language } = content as Payload & { component: Layout; widget: Json };
  const slot = useRef<HTMLSlotElement>(null);
  const [element] = useState(() => document.createElement(tagOf(component.name)));
  const [offer, setOffer] = useState<Offer>();
  const patch = follower?.patch(id);

  useLayoutEffect(() => {
    Object.assign(element, { data: propsOf({ ...widget, ...patch?.view }, component, language) });
  }, [widget, JSON.stringify(patch?.view ?? {})]);

  useLayoutEffect(() => {
    const place = slot.current as HTMLSlotElement;
    const root = place.getRootNode();
    place.name = element.slot = `touchable-${++slots}`;
    element.addEventListener("touchable-prompt", (event) => {
      event.stopPropagation(); // `<touchable-answer>` sends one of this name itself
      const text = (event as CustomEvent).detail?.text;
      if (typeof text === "string" && text.trim()) setOffer({ text, isSure: true, reply: () => {} });
    });
    (root instanceof ShadowRoot ? root.host : place).append(element);
    return () => element.remove();
  }, []);

  return (
    <>
      <div class="component" aria-busy={patch?.isWaiting} style={{ opacity: patch?.isWaiting ? 0.5 : 1 }}>
        <slot ref={slot} />
        {component.source && <p class="note">{component.source}</p>}
      </div>
      {offer && <OfferPanel offer={offer} thread={thread} onDone={() => setOffer(undefined)} />}
    </>
  );
}
