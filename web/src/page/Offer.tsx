/** A widget's message that has not been sent yet. The widget is told what becomes of it. */

import { useEffect } from "preact/hooks";
import type { Outcome } from "../bridge";
import { t } from "./text";
import type { Thread } from "./thread";

/** `isSure`: a click of its own asked for it, so it waits only for the running answer, and not for the person. */
export type Offer = { text: string; isSure: boolean; reply(outcome: Outcome): void };

export async function sendOffer({ text, reply }: Offer, thread: Thread) {
  reply((await thread.ask(text)) ? "sent" : "refused");
}

export function OfferPanel({ offer, thread, onDone }: { offer: Offer; thread: Thread; onDone(): void }) {
  function send() {
    onDone();
    sendOffer(offer, thread);
  }
  function dismiss() {
    onDone();
    offer.reply("refused");
  }
  useEffect(() => {
    if (offer.isSure && !thread.running) send();
  });
  return (
    <div class="panel offer">
      <p class="note">{offer.isSure ? t.widgetQueued : t.widgetOffers}</p>
      <blockquote>{offer.text}</blockquote>
      <div class="row">
        {!offer.isSure && (
          <button type="button" class="primary" onClick={send} disabled={thread.running}>
            {t.send}
          </button>
        )}
        <button type="button" onClick={dismiss}>
          {t.dismiss}
        </button>
      </div>
    </div>
  );
}
