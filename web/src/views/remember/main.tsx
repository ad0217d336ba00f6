import { useState } from "preact/hooks";
import type { RememberView } from "../../generated/views";
import { remember } from "../../runtime/actions";
import { Card } from "../../runtime/card";
import { mount } from "../../runtime/mount";
import { t, useSaved } from "../../runtime/session";

/** The button stays, since the person may have deleted the note since. */
function View({ widget: { text } }: { widget: RememberView }) {
  const [wasKept, setKept] = useSaved("kept", false);
  const [isWaiting, setWaiting] = useState(false);
  async function press() {
    setWaiting(true);
    if (await remember(text)) setKept(true);
    setWaiting(false);
  }
  const footer = (
    <>
      <span role="status">
        {wasKept
          ? t({ en: "You added this to your notes.", ko: "메모에 추가했습니다." })
          : t({ en: "Not stored until you press.", ko: "버튼을 눌러야 저장됩니다." })}
      </span>
      <button
        type="button"
        class={wasKept ? "button push" : "button primary push"}
        aria-busy={isWaiting}
        onClick={press}
      >
        {wasKept ? t({ en: "Add again", ko: "다시 추가" }) : t({ en: "Remember", ko: "기억하기" })}
      </button>
    </>
  );
  return (
    <Card title={t({ en: "Remember this in your later chats?", ko: "다음 대화에서도 기억할까요?" })} footer={footer}>
      <p class="sentences" style={{ overflowWrap: "anywhere" }}>
        {text}
      </p>
    </Card>
  );
}

mount(View);
